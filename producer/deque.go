package producer

// deque is a ring that grows on demand. The zero value is empty.
type deque[T comparable] struct {
	ring       []T // its length is a power of two
	head, size int
}

func (d *deque[T]) slot(i int) *T { return &d.ring[(d.head+i)&(len(d.ring)-1)] }

func (d *deque[T]) at(i int) T { return *d.slot(i) }

// front is the first element, or the zero value.
func (d *deque[T]) front() (v T) {
	if d.size > 0 {
		v = d.ring[d.head]
	}
	return v
}

// back is the last element, or the zero value.
func (d *deque[T]) back() (v T) {
	if d.size > 0 {
		v = d.at(d.size - 1)
	}
	return v
}

func (d *deque[T]) makeRoom() {
	if d.size < len(d.ring) {
		return
	}
	ring := make([]T, max(4, 2*d.size))
	n := copy(ring, d.ring[d.head:])
	copy(ring[n:], d.ring[:d.head])
	d.ring, d.head = ring, 0
}

func (d *deque[T]) pushBack(v T) {
	d.makeRoom()
	*d.slot(d.size) = v
	d.size++
}

// insert puts v at position i, in time proportional to i.
func (d *deque[T]) insert(i int, v T) {
	d.makeRoom()
	d.head = (d.head - 1) & (len(d.ring) - 1)
	d.size++
	for j := range i {
		*d.slot(j) = d.at(j + 1)
	}
	*d.slot(i) = v
}

func (d *deque[T]) popFront() T {
	var zero T
	v := d.ring[d.head]
	d.ring[d.head] = zero
	d.head = (d.head + 1) & (len(d.ring) - 1)
	d.size--
	return v
}

// remove takes v out if it is there, in time proportional to its position.
func (d *deque[T]) remove(v T) {
	for i := range d.size {
		if d.at(i) == v {
			for ; i > 0; i-- {
				*d.slot(i) = d.at(i - 1)
			}
			d.popFront()
			return
		}
	}
}
