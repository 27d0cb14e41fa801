package main

import "github.com/kafkasim/kafkasim/sim"

// relay has events written on a second core, in their order. Putting them into words takes longer than the run.
type relay struct {
	open        []relayed
	full, spare chan []relayed
	done        chan struct{}
}

// relayed is an event, without the slices that were only lent, and what to do with it.
type relayed struct {
	event sim.Event
	write func(*sim.Event)
}

func newRelay() *relay {
	const parcels, parcelSize = 4, 512
	r := &relay{full: make(chan []relayed, parcels), spare: make(chan []relayed, parcels), done: make(chan struct{})}
	for range parcels {
		r.spare <- make([]relayed, 0, parcelSize)
	}
	r.open = <-r.spare
	go func() {
		defer close(r.done)
		for parcel := range r.full {
			for i := range parcel {
				parcel[i].write(&parcel[i].event)
			}
			r.spare <- parcel[:0]
		}
	}()
	return r
}

// to returns a watcher that hands its events on to write.
func (r *relay) to(write func(*sim.Event)) func(*sim.Event) {
	return func(e *sim.Event) {
		r.open = r.open[:len(r.open)+1]
		next := &r.open[len(r.open)-1]
		next.event, next.write = *e, write
		next.event.Frame, next.event.Latencies = nil, nil
		if len(r.open) == cap(r.open) {
			r.full <- r.open
			r.open = <-r.spare
		}
	}
}

// close returns when all events are written.
func (r *relay) close() {
	r.full <- r.open
	close(r.full)
	<-r.done
}
