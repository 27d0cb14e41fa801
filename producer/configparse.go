package producer

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/configdef"
	"github.com/kafkasim/kafkasim/internal/base/timing"
	"github.com/kafkasim/kafkasim/internal/base/wire"
)

// ConfigError is one reason why Java's constructor would refuse a configuration.
// It matches [ErrConfig], and never holds a secret.
type ConfigError struct {
	Key     string // the key to change, always one that was given if any is to blame
	Message string // Java's
}

func (e *ConfigError) Error() string { return e.Message }

// Unwrap returns the error as Java's ConfigException.
func (e *ConfigError) Unwrap() error { return ErrConfig.withMessage("%s", e.Message) }

// ConfigErrors returns each mistake in an error from [ParseConfig].
func ConfigErrors(err error) []*ConfigError {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		var all []*ConfigError
		for _, e := range joined.Unwrap() {
			all = append(all, ConfigErrors(e)...)
		}
		return all
	}
	if e, ok := errors.AsType[*ConfigError](err); ok {
		return []*ConfigError{e}
	}
	return nil
}

// ParseConfig works out the settings that the Java client of that version would run with. An empty
// version is [DefaultVersion]. As in Java, a key that the version does not know is ignored;
// [Config.Settings] lists those, and the settings that were changed silently.
//
// The error holds a [ConfigError] for each invalid value or, if there is none, for the first conflict.
func ParseConfig(version Version, props map[string]string) (*Config, error) {
	if version == "" {
		version = DefaultVersion
	}
	preset, ok := VersionFor(string(version))
	number, _ := configdef.ParseRelease(string(version))
	if !ok || number < presets[V23].number {
		return nil, &ConfigError{Message: fmt.Sprintf("unknown client version %q: give a release from 2.3 to 4.x", version)}
	}
	v := &values{release: presets[preset], given: make(map[string]string, len(props))}
	var mistakes []error
	for _, name := range slices.Sorted(maps.Keys(props)) {
		if err := v.set(name, props[name]); err != nil {
			mistakes = append(mistakes, &ConfigError{name, err.Error()})
		}
	}
	if mistakes != nil {
		return nil, errors.Join(mistakes...)
	}
	if (version == "3.0.0" || version == "3.1.0") && !v.isGiven(idempotenceKey) {
		v.change(idempotenceKey, "false", "client "+string(version)+" logs the default but does not apply it (KAFKA-13598)")
	}
	if number >= 300 && number < 303 && !v.isGiven("partitioner.class") {
		v.change("partitioner.class", defaultClass, "the adaptive partitioner came with client 3.3 (KIP-794)")
	}
	if err := v.adjust(); err != nil {
		return nil, err
	}
	return v.config(preset), nil
}

// values is a configuration as text: what was given, over the defaults, under the adjustments.
type values struct {
	release  *release
	given    map[string]string // valid, and in Java's spelling
	unknown  []string
	adjusted map[string]adjustment
	jaas     func() string // the one secret that is used. Printing a function does not show what it holds.
}

type adjustment struct{ value, why string }

func (v *values) set(name, raw string) (err error) {
	key := v.release.key(name)
	switch {
	case key == nil:
		v.unknown = append(v.unknown, name)
	case key.Type == configdef.Password:
		v.given[name] = configdef.Hidden
		if name == configdef.Login {
			v.jaas = func() string { return raw }
		}
	case name == "partitioner.class":
		v.given[name], err = v.release.partitionerClass(key, strings.TrimSpace(raw))
	case name == "client.dns.lookup" && raw == "default" && v.release.number < 300:
		v.given[name] = raw
	case key.Type == configdef.List && v.release.refusesEmptyListItems && hasEmptyItem(raw):
		err = fmt.Errorf("Configuration '%s' values must not be empty.", name) //nolint:revive,staticcheck // Java's words
	default:
		v.given[name], err = key.Parse(raw)
	}
	return err
}

func hasEmptyItem(list string) bool {
	items := strings.Split(list, ",")
	return len(items) > 1 && slices.ContainsFunc(items, func(item string) bool { return strings.TrimSpace(item) == "" })
}

func (v *values) isGiven(name string) bool {
	_, ok := v.given[name]
	return ok
}

func (v *values) has(name string) bool { return v.release.key(name) != nil }

func (v *values) text(name string) string {
	if a, ok := v.adjusted[name]; ok {
		return a.value
	}
	if s, ok := v.given[name]; ok {
		return s
	}
	return v.release.defaultOf(name)
}

func (v *values) number(name string) int64 {
	n, _ := strconv.ParseInt(v.text(name), 10, 64) // checked by set
	return n
}

func (v *values) flag(name string) bool { return v.has(name) && v.text(name) == "true" }

func (v *values) millis(name string) time.Duration { return timing.Millis(max(v.number(name), 0)) }

// millisOr is millis for a key that not every version has.
func (v *values) millisOr(name string, absent time.Duration) time.Duration {
	if !v.has(name) {
		return absent
	}
	return v.millis(name)
}

func (v *values) acks() int16 {
	if v.text("acks") == "all" {
		return -1
	}
	return int16(v.number("acks"))
}

func (v *values) config(version Version) *Config {
	c := &Config{
		Version:          version,
		BootstrapServers: strings.FieldsFunc(v.text("bootstrap.servers"), func(r rune) bool { return r == ',' }),
		ClientID:         v.text("client.id"),

		Acks:               v.acks(),
		Retries:            int32(v.number("retries")),
		EnableIdempotence:  v.flag("enable.idempotence"),
		TransactionalID:    v.text("transactional.id"),
		TransactionTimeout: v.millis("transaction.timeout.ms"),
		MaxInFlight:        int(v.number(maxInFlightKey)),

		BatchSize:      int(v.number("batch.size")),
		Linger:         v.millis("linger.ms"),
		BufferMemory:   v.number("buffer.memory"),
		MaxBlock:       v.millis("max.block.ms"),
		MaxRequestSize: int(v.number("max.request.size")),

		IncrementalMemory: v.incremental(),

		PartitionerIgnoreKeys:          v.flag("partitioner.ignore.keys"),
		PartitionerAdaptive:            v.flag("partitioner.adaptive.partitioning.enable"),
		PartitionerAvailabilityTimeout: v.millis("partitioner.availability.timeout.ms"),

		RequestTimeout:  v.millis("request.timeout.ms"),
		DeliveryTimeout: v.millis("delivery.timeout.ms"),

		RetryBackoff:              v.millis("retry.backoff.ms"),
		RetryBackoffMax:           v.millisOr("retry.backoff.max.ms", v.millis("retry.backoff.ms")),
		ReconnectBackoff:          v.millis("reconnect.backoff.ms"),
		ReconnectBackoffMax:       v.millis("reconnect.backoff.max.ms"),
		ConnectionSetupTimeout:    v.millisOr("socket.connection.setup.timeout.ms", timing.Never),
		ConnectionSetupTimeoutMax: v.millisOr("socket.connection.setup.timeout.max.ms", timing.Never),
		ConnectionsMaxIdle:        v.millis("connections.max.idle.ms"),
		SendBufferBytes:           int(v.number("send.buffer.bytes")),
		ReceiveBufferBytes:        int(v.number("receive.buffer.bytes")),

		MetadataMaxAge:     v.millis("metadata.max.age.ms"),
		MetadataMaxIdle:    v.millis("metadata.max.idle.ms"), // a constant of the same value before it was a key
		Rebootstrap:        strings.EqualFold(v.text("metadata.recovery.strategy"), "rebootstrap"),
		RebootstrapTrigger: v.millisOr("metadata.recovery.rebootstrap.trigger.ms", 5*time.Minute),
		ClusterCheck:       v.flag("metadata.cluster.check.enable"),

		EnableMetricsPush:   v.flag("enable.metrics.push"),
		MetricsSampleWindow: v.millis("metrics.sample.window.ms"),
		MetricsNumSamples:   int(v.number("metrics.num.samples")),

		values: v,
	}
	if v.number("connections.max.idle.ms") < 0 {
		c.ConnectionsMaxIdle = -1
	}
	c.Compression, _ = wire.ParseCodec(v.text("compression.type"))
	if v.flag("partitioner.rack.aware") {
		c.PartitionerRack = v.text("client.rack")
	}
	if c.Compression.DefaultLevel() != 0 {
		c.CompressionLevel = int(v.number("compression." + c.Compression.String() + ".level"))
	}
	if class := v.text("partitioner.class"); class != v.release.defaultOf("partitioner.class") && !v.foreignPartitioner() {
		c.PartitionerClass = class
	}
	return c
}

// foreignPartitioner reports whether partitioner.class names the application's own Java code.
func (v *values) foreignPartitioner() bool {
	class := v.text("partitioner.class")
	return class != "" && !slices.Contains(v.release.classes, class)
}

func (v *values) incremental() bool { return strings.EqualFold(v.text(allocationKey), "incremental") }

const (
	maxInFlightKey = "max.in.flight.requests.per.connection"
	idempotenceKey = "enable.idempotence"
	allocationKey  = "buffer.memory.allocation.strategy"
)

// key returns nil for a name that this version does not know.
func (r *release) key(name string) *configdef.Key {
	if k := configdef.Lookup(name); k != nil && k.In(r.number) {
		return k
	}
	return nil
}

func (r *release) defaultOf(name string) string {
	if value, ok := r.defaults[name]; ok {
		return value
	}
	return configdef.Lookup(name).Default
}

// partitionerClass spells out the simple name of one of Kafka's partitioners, and refuses one that
// this version lacks. A class of the application's own passes, since it may well exist.
func (r *release) partitionerClass(key *configdef.Key, class string) (string, error) {
	for _, known := range r.classes {
		if class == known || class == simpleName(known) {
			return known, nil
		}
	}
	if class != "" && (strings.HasPrefix(class, "org.apache.kafka.clients.") || !strings.Contains(class, ".")) {
		return "", key.Invalid(class, "Class "+configdef.Printable(key.Name, class)+" could not be found.")
	}
	return class, nil
}

func simpleName(class string) string { return class[strings.LastIndexByte(class, '.')+1:] }
