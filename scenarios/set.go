package scenarios

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kafkasim/kafkasim/internal/text"
	"github.com/kafkasim/kafkasim/sim"
)

// Set returns the scenario with one value replaced, and leaves s as it was. The path is the one that
// mistakes have, such as "cluster.latency", "producers[0].steps[1].rate" or
// "topics[0].config.min.insync.replicas"; "topics.0.partitions" and "topics.orders.partitions" work
// too. The value is written as in a file. The result has yet to be validated.
func Set(s sim.Scenario, path, value string) (sim.Scenario, error) {
	n, mistake := parseYAML(value)
	if mistake != nil {
		return s, sim.Mistakes{{Path: path, Cause: text.Quote(value) + " is not a value"}}
	}
	changed, d := s, newDecoder()
	parts := strings.FieldsFunc(path, func(r rune) bool { return strings.ContainsRune(".[]", r) })
	if err := d.set(reflect.ValueOf(&changed).Elem(), path, parts, n); err != nil {
		return s, sim.Mistakes{{Path: path, Cause: err.Error()}}
	}
	d.readFiles(&changed, ".")
	if len(d.mistakes) > 0 {
		for i := range d.mistakes {
			d.mistakes[i].Line, d.mistakes[i].Column = 0, 0
		}
		return s, d.mistakes
	}
	return changed, nil
}

// set copies each list, table and pointer on its way down, since the original shares them.
func (d *decoder) set(v reflect.Value, path string, parts []string, n *yaml.Node) error {
	if len(parts) == 0 {
		v.SetZero()
		d.value(n, path, v)
		return nil
	}
	switch v.Kind() {
	case reflect.Pointer:
		copied := reflect.New(v.Type().Elem())
		if !v.IsNil() {
			copied.Elem().Set(v.Elem())
		}
		v.Set(copied)
		return d.set(v.Elem(), path, parts, n)
	case reflect.Map:
		table := sim.Config{}
		maps.Copy(table, v.Interface().(sim.Config))
		table[strings.Join(parts, ".")] = n.Value
		v.Set(reflect.ValueOf(table))
		d.expect(n, path, yaml.ScalarNode, "a single value")
		return nil
	case reflect.Slice:
		i, err := entryIndex(v, parts[0])
		if err != nil {
			return err
		}
		v.Set(reflect.AppendSlice(reflect.Zero(v.Type()), v))
		return d.set(v.Index(i), path, parts[1:], n)
	case reflect.Struct:
		f, ok := fieldNamed(v.Type(), parts[0])
		if !ok {
			return fmt.Errorf("unknown key %s%s", text.Quote(parts[0]), text.Suggest(parts[0], keysOf(v.Type())))
		}
		if len(parts) > 1 {
			return d.set(v.FieldByIndex(f.Index), path, parts[1:], n)
		}
		v.FieldByIndex(f.Index).SetZero()
		d.field(entry{f.key, n, n}, path, v, f)
		return nil
	}
	return fmt.Errorf("a single value has no key %s", text.Quote(parts[0]))
}

func entryIndex(list reflect.Value, part string) (int, error) {
	var names []string
	for i, item := range list.Seq2() {
		names = append(names, strconv.Itoa(int(i.Int())))
		if item.Kind() == reflect.Struct && item.FieldByName("Name").IsValid() && item.FieldByName("Name").String() == part {
			return int(i.Int()), nil
		}
	}
	if i := slices.Index(names, part); i >= 0 {
		return i, nil
	}
	return 0, fmt.Errorf("the list has %s, counted from 0, and none is %s", text.Plural(list.Len(), "entry"), text.Quote(part))
}
