package producer

import (
	"errors"
	"slices"
	"strings"
	"sync/atomic"
)

// HeaderInterceptor adds one header to every record, as tracing libraries do.
type HeaderInterceptor struct{ Header Header }

// OnSend implements [Interceptor]. It leaves the caller's slice of headers as it was.
func (i HeaderInterceptor) OnSend(r Record) (Record, error) {
	r.Headers = append(slices.Clip(r.Headers), i.Header)
	return r, nil
}

// OnAcknowledgement implements [Interceptor].
func (HeaderInterceptor) OnAcknowledgement(RecordMetadata, error) error { return nil }

// CountingInterceptor counts records on their way in and outcomes on their way out.
type CountingInterceptor struct{ Sent, Acked, Failed atomic.Int64 }

// OnSend implements [Interceptor].
func (i *CountingInterceptor) OnSend(r Record) (Record, error) {
	i.Sent.Add(1)
	return r, nil
}

// OnAcknowledgement implements [Interceptor].
func (i *CountingInterceptor) OnAcknowledgement(_ RecordMetadata, err error) error {
	if err != nil {
		i.Failed.Add(1)
	} else {
		i.Acked.Add(1)
	}
	return nil
}

// ThrowingInterceptor fails on every call, to show that an interceptor cannot stop a record.
type ThrowingInterceptor struct{}

var errInterceptor = errors.New("this interceptor always throws")

// OnSend implements [Interceptor].
func (ThrowingInterceptor) OnSend(r Record) (Record, error) { return r, errInterceptor }

// OnAcknowledgement implements [Interceptor].
func (ThrowingInterceptor) OnAcknowledgement(RecordMetadata, error) error { return errInterceptor }

// InterceptorNames returns the names that [NewInterceptor] knows.
func InterceptorNames() []string { return []string{"header", "count", "throw"} }

// NewInterceptor makes a built-in interceptor. "header" adds intercepted=true to each record;
// "header:KEY=VALUE" adds that header instead.
func NewInterceptor(name string) (Interceptor, bool) {
	switch name {
	case "header":
		name = "header:intercepted=true"
	case "count":
		return new(CountingInterceptor), true
	case "throw":
		return ThrowingInterceptor{}, true
	}
	if header, ok := strings.CutPrefix(name, "header:"); ok {
		key, value, _ := strings.Cut(header, "=")
		return HeaderInterceptor{Header{Key: key, Value: []byte(value)}}, true
	}
	return nil, false
}
