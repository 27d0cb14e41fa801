package wire

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/twmb/franz-go/pkg/kmsg"
)

// SizePrefix is the number of bytes at the start of every frame that give the size of the rest.
const SizePrefix = 4

// ErrMalformedFrame reports a frame whose size or header makes no sense.
var ErrMalformedFrame = errors.New("malformed frame")

// RequestHeader is what precedes the body of a request.
type RequestHeader struct {
	Key, Version int16
	Correlation  int32
	ClientID     []byte // points into the frame; nil when null
}

// AppendRequest appends the frame of req, at the version set on it.
func AppendRequest(dst []byte, req kmsg.Request, correlation int32, clientID string) []byte {
	start, be := len(dst), binary.BigEndian
	dst = be.AppendUint32(dst, 0)
	dst = be.AppendUint16(dst, uint16(req.Key()))
	dst = be.AppendUint16(dst, uint16(req.GetVersion()))
	dst = be.AppendUint32(dst, uint32(correlation))
	dst = append(be.AppendUint16(dst, uint16(len(clientID))), clientID...)
	if req.IsFlexible() {
		dst = append(dst, 0) // no tagged fields
	}
	return closeFrame(req.AppendTo(dst), start)
}

// ParseRequestHeader splits a request's frame into its header and its body.
// The body of a request with an unknown key is not meaningful.
func ParseRequestHeader(frame []byte) (h RequestHeader, body []byte, err error) {
	const fixed = SizePrefix + 10
	if !wholeFrame(frame, fixed) {
		return h, nil, ErrMalformedFrame
	}
	be := binary.BigEndian
	h = RequestHeader{Key: int16(be.Uint16(frame[4:])), Version: int16(be.Uint16(frame[6:])), Correlation: int32(be.Uint32(frame[8:]))}
	body = frame[fixed:]
	if n := int(int16(be.Uint16(frame[12:]))); n > len(body) {
		return h, nil, ErrMalformedFrame
	} else if n >= 0 {
		h.ClientID, body = body[:n:n], body[n:]
	}
	if flexibleRequest(h.Key, h.Version) {
		body, err = skipTags(body)
	}
	return h, body, err
}

func flexibleRequest(key, version int16) bool {
	if key == int16(kmsg.Produce) { // nearly every request, so it gets no allocation
		return (&kmsg.ProduceRequest{Version: version}).IsFlexible()
	}
	req := kmsg.RequestForKey(key)
	if req == nil {
		return false
	}
	req.SetVersion(version)
	return req.IsFlexible()
}

// AppendResponse appends the frame of resp, at the version set on it.
func AppendResponse(dst []byte, resp kmsg.Response, correlation int32) []byte {
	start := len(dst)
	dst = binary.BigEndian.AppendUint32(dst, 0)
	dst = binary.BigEndian.AppendUint32(dst, uint32(correlation))
	if flexibleHeader(resp) {
		dst = append(dst, 0) // no tagged fields
	}
	if produce, ok := resp.(*kmsg.ProduceResponse); ok {
		if plain, ok := appendPlainProduceResponse(dst, produce); ok {
			return closeFrame(plain, start)
		}
	}
	return closeFrame(resp.AppendTo(dst), start)
}

// ResponseCorrelation returns the correlation id of a response's frame.
func ResponseCorrelation(frame []byte) (int32, error) {
	if !wholeFrame(frame, SizePrefix+4) {
		return 0, ErrMalformedFrame
	}
	return int32(binary.BigEndian.Uint32(frame[SizePrefix:])), nil
}

// ParseResponse decodes a frame into a response whose version is that of the
// request. Byte slices in the result point into frame; strings do not.
//
// A broker that does not know the version of an ApiVersions request refuses it
// in version 0 (KIP-511); into then has that version.
func ParseResponse(frame []byte, into kmsg.Response) error {
	_, err := ResponseCorrelation(frame)
	if err != nil {
		return err
	}
	body := frame[SizePrefix+4:]
	if flexibleHeader(into) {
		if body, err = skipTags(body); err != nil {
			return err
		}
	}
	if versions, ok := into.(*kmsg.ApiVersionsResponse); ok && len(body) >= 2 && ErrorCode(binary.BigEndian.Uint16(body)) == UnsupportedVersion {
		versions.Version = 0
		if versions.ReadFrom(body) != nil {
			// The refusal of librdkafka's mock cluster is in no version at all. Its code is enough.
			*versions = kmsg.ApiVersionsResponse{ErrorCode: int16(UnsupportedVersion)}
		}
		return nil
	}
	if produce, ok := into.(*kmsg.ProduceResponse); ok && readPlainProduceResponse(body, produce) {
		return nil
	}
	if err := into.ReadFrom(body); err != nil {
		return fmt.Errorf("%w: %s v%d response: %w", ErrMalformedFrame, APIName(into.Key()), into.GetVersion(), err)
	}
	return nil
}

// flexibleHeader is false for ApiVersions, which must be readable before a version is agreed.
func flexibleHeader(resp kmsg.Response) bool {
	return resp.IsFlexible() && resp.Key() != int16(kmsg.ApiVersions)
}

// ReadFrame reads one whole frame, reusing buf's memory if it suffices. A
// frame that announces more than limit bytes fails with ErrTooLarge, and memory
// grows only with the bytes that really arrive. The error is io.EOF only
// between frames.
func ReadFrame(r io.Reader, buf []byte, limit int) ([]byte, error) {
	buf = append(buf[:0], 0, 0, 0, 0)
	if _, err := io.ReadFull(r, buf); err != nil {
		return nil, err
	}
	size := int(int32(binary.BigEndian.Uint32(buf)))
	if size < 0 {
		return nil, fmt.Errorf("%w: its size is %d", ErrMalformedFrame, size)
	}
	if size > limit {
		return nil, fmt.Errorf("frame of %d bytes: %w of %d", size, ErrTooLarge, limit)
	}
	frame := bytes.NewBuffer(buf)
	_, err := io.CopyN(frame, r, int64(size))
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return frame.Bytes(), err
}

// APIName returns the name of a request key as Kafka spells it, such as InitProducerId.
func APIName(key int16) string {
	if names := apiNames(); key >= 0 && int(key) < len(names) && names[key] != "" {
		return names[key]
	}
	return fmt.Sprintf("Unknown(%d)", key)
}

// apiNames undoes kmsg's Go initialisms.
var apiNames = sync.OnceValue(func() []string {
	spelling := strings.NewReplacer("ID", "Id", "SASL", "Sasl", "SCRAM", "Scram", "ACL", "Acl", "ISR", "Isr")
	names := make([]string, kmsg.MaxKey+1)
	for key := range int16(len(names)) {
		if kmsg.RequestForKey(key) != nil {
			names[key] = spelling.Replace(kmsg.NameForKey(key))
		}
	}
	return names
})

func closeFrame(dst []byte, start int) []byte {
	binary.BigEndian.PutUint32(dst[start:], uint32(len(dst)-start-SizePrefix))
	return dst
}

func wholeFrame(frame []byte, atLeast int) bool {
	return len(frame) >= atLeast && int64(binary.BigEndian.Uint32(frame)) == int64(len(frame)-SizePrefix)
}

func skipTags(b []byte) ([]byte, error) {
	r := FieldReader{Body: b, Flexible: true}
	if r.SkipTags(); !r.OK() {
		return nil, ErrMalformedFrame
	}
	return b[r.at:], nil
}
