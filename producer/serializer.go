package producer

import (
	"encoding"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// StandardSerializer is one of the serializers that come with the Java client, or JSON.
// Each writes nil as null. A []byte stands for the text of a value, so that a record's
// Key and Value can go through any of them: "42" is four bytes under IntegerSerializer.
type StandardSerializer uint8

// The standard serializers, with the Go types that they take.
const (
	StringSerializer    StandardSerializer = iota // string
	ByteArraySerializer                           // []byte
	ShortSerializer                               // int16, or an int that fits
	IntegerSerializer                             // int32, or an int that fits
	LongSerializer                                // int64 or int
	FloatSerializer                               // float32
	DoubleSerializer                              // float64
	BooleanSerializer                             // bool
	UUIDSerializer                                // [16]byte, or a UUID as a string or an encoding.TextMarshaler
	VoidSerializer                                // only nil
	JSONSerializer                                // what encoding/json takes; text that is not JSON becomes a JSON string
)

const javaSerializers = "org.apache.kafka.common.serialization."

var serializers = [...]struct{ name, class string }{
	StringSerializer:    {"string", javaSerializers + "StringSerializer"},
	ByteArraySerializer: {"bytes", javaSerializers + "ByteArraySerializer"},
	ShortSerializer:     {"short", javaSerializers + "ShortSerializer"},
	IntegerSerializer:   {"integer", javaSerializers + "IntegerSerializer"},
	LongSerializer:      {"long", javaSerializers + "LongSerializer"},
	FloatSerializer:     {"float", javaSerializers + "FloatSerializer"},
	DoubleSerializer:    {"double", javaSerializers + "DoubleSerializer"},
	BooleanSerializer:   {"boolean", javaSerializers + "BooleanSerializer"},
	UUIDSerializer:      {"uuid", javaSerializers + "UUIDSerializer"},
	VoidSerializer:      {"void", javaSerializers + "VoidSerializer"},
	JSONSerializer:      {"json", "org.springframework.kafka.support.serializer.JsonSerializer"},
}

// SerializerNames returns the short names of the standard serializers.
func SerializerNames() []string {
	names := make([]string, len(serializers))
	for i, s := range serializers {
		names[i] = s.name
	}
	return names
}

// LookupSerializer finds a standard serializer by its short name ("string") or by the simple or
// full name of its Java class, in any letter case.
func LookupSerializer(name string) (StandardSerializer, bool) {
	for i, s := range serializers {
		if strings.EqualFold(name, s.name) || strings.EqualFold(name, s.class) || strings.EqualFold(name, simpleName(s.class)) {
			return StandardSerializer(i), true
		}
	}
	return 0, false
}

// String returns the serializer's short name.
func (s StandardSerializer) String() string { return serializers[s].name }

// Class returns the full name of the Java class that writes the same bytes.
func (s StandardSerializer) Class() string { return serializers[s].class }

// wrongType is Java's ClassCastException. Only the producer knows whether it was a key or a value.
type wrongType struct{ have, serializer string }

func (e *wrongType) Error() string { return e.serializer + " cannot serialize this " + e.have }

// serializationError is what send throws when the serializer of part, "key" or "value", fails.
func serializationError(part string, err error) *Error {
	if e, ok := errors.AsType[*wrongType](err); ok {
		return ErrSerialization.withMessage("Can't convert %s of class %s to class %s specified in %[1]s.serializer", part, e.have, e.serializer)
	}
	return ErrSerialization.withMessage("%v", err).causedBy(err)
}

// Serialize implements [Serializer].
func (s StandardSerializer) Serialize(_ string, data any) ([]byte, error) {
	text, isText := data.([]byte)
	if data == nil || (isText && text == nil) {
		return nil, nil
	}
	if isText && (s == StringSerializer || s == ByteArraySerializer || (s == JSONSerializer && json.Valid(text))) {
		return text, nil
	}
	value := data
	if isText {
		value = s.parse(string(text))
	}
	if s == JSONSerializer {
		return json.Marshal(value)
	}
	if b := s.encode(value); b != nil {
		return b, nil
	}
	if isText {
		return nil, &wrongType{"java.lang.String", s.Class()}
	}
	return nil, &wrongType{fmt.Sprintf("%T", data), s.Class()}
}

// parse returns the value that text stands for, or text itself if it is not one of the serializer's.
func (s StandardSerializer) parse(text string) (value any) {
	var err error
	switch s {
	case ShortSerializer, IntegerSerializer:
		value, err = strconv.Atoi(text)
	case LongSerializer:
		value, err = strconv.ParseInt(text, 10, 64)
	case FloatSerializer:
		var x float64
		x, err = strconv.ParseFloat(text, 32)
		value = float32(x)
	case DoubleSerializer:
		value, err = strconv.ParseFloat(text, 64)
	case BooleanSerializer:
		value, err = strconv.ParseBool(text)
	}
	if value == nil || err != nil {
		return text
	}
	return value
}

// encode returns nil for a value of the wrong type.
func (s StandardSerializer) encode(value any) []byte {
	if s == UUIDSerializer {
		return encodeUUID(value)
	}
	be := binary.BigEndian
	switch v := value.(type) {
	case string:
		if s == StringSerializer {
			return []byte(v)
		}
	case int:
		switch {
		case s == ShortSerializer && v == int(int16(v)):
			return s.encode(int16(v))
		case s == IntegerSerializer && v == int(int32(v)):
			return s.encode(int32(v))
		}
		return s.encode(int64(v))
	case int16:
		if s == ShortSerializer {
			return be.AppendUint16(nil, uint16(v))
		}
	case int32:
		if s == IntegerSerializer {
			return be.AppendUint32(nil, uint32(v))
		}
	case int64:
		if s == LongSerializer {
			return be.AppendUint64(nil, uint64(v))
		}
	case float32:
		if s == FloatSerializer {
			return be.AppendUint32(nil, floatBits(v))
		}
	case float64:
		if s == DoubleSerializer {
			return be.AppendUint64(nil, doubleBits(v))
		}
	case bool:
		if s == BooleanSerializer && v {
			return []byte{1}
		} else if s == BooleanSerializer {
			return []byte{0}
		}
	}
	return nil
}

// Java has one NaN for each size, and it is not Go's.

func floatBits(x float32) uint32 {
	if math.IsNaN(float64(x)) {
		return 0x7fc00000
	}
	return math.Float32bits(x)
}

func doubleBits(x float64) uint64 {
	if math.IsNaN(x) {
		return 0x7ff8000000000000
	}
	return math.Float64bits(x)
}

var uuidText = regexp.MustCompile(`^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`)

func encodeUUID(value any) []byte {
	switch v := value.(type) {
	case [16]byte:
		return fmt.Appendf(nil, "%x-%x-%x-%x-%x", v[:4], v[4:6], v[6:8], v[8:10], v[10:])
	case encoding.TextMarshaler:
		if text, err := v.MarshalText(); err == nil {
			return encodeUUID(string(text))
		}
	case string:
		if uuidText.MatchString(v) {
			return []byte(strings.ToLower(v))
		}
	}
	return nil
}
