// Package schema checks a parsed document against a table of shapes, and says
// which part of it a bad value takes along.
package schema

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"ocvet/internal/source"
)

// Role names what is lost when a value is rejected. Its users define the values.
type Role uint8

// Fields are the keys of an object and their shapes.
type Fields map[string]*Shape

// Shape describes the values that are accepted at one place. Shapes are never
// changed: each method returns a copy.
type Shape struct {
	kind     source.Kind
	anything bool
	want     string
	test     func(text string) bool
	// words are the accepted texts, if they can be listed.
	words []string

	fields   Fields
	required []string
	items    *Shape // of a list, a map, or the keys that fields lacks
	hints    map[string]string

	alternatives []*Shape
	pick         func(*source.Node) *Shape

	loose, forgiving bool
	unused           string
	role             Role
}

// The plain shapes.
var (
	Any      = &Shape{anything: true}
	Text     = &Shape{kind: source.String, want: "text"}
	Bool     = &Shape{kind: source.Bool, want: "true or false"}
	True     = &Shape{kind: source.Bool, want: "true", test: func(text string) bool { return text == "true" }}
	False    = &Shape{kind: source.Bool, want: "false", test: func(text string) bool { return text == "false" }}
	Number   = &Shape{kind: source.Number, want: "a number", test: func(text string) bool { return text != "NaN" }}
	Integer  = Range("a whole number", math.Inf(-1), math.Inf(1))
	Count    = Range("a whole number from 0 up", 0, math.Inf(1))
	Positive = Range("a whole number above 0", 1, math.Inf(1))
	Texts    = List(Text)
)

// Range accepts the whole numbers from low to high.
func Range(want string, low, high float64) *Shape {
	return &Shape{kind: source.Number, want: want, test: func(text string) bool {
		value, err := strconv.ParseFloat(text, 64)
		return err == nil && value == math.Trunc(value) && math.Abs(value) < 1<<53 && low <= value && value <= high
	}}
}

// Words accepts the given texts.
func Words(words ...string) *Shape {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = strconv.Quote(word)
	}
	return &Shape{kind: source.String, want: either(quoted), words: words, test: func(text string) bool { return slices.Contains(words, text) }}
}

// TextThat accepts the texts that pass a test.
func TextThat(want string, test func(string) bool) *Shape {
	return &Shape{kind: source.String, want: want, test: test}
}

// List accepts an array of items.
func List(item *Shape) *Shape { return &Shape{kind: source.Array, want: "a list", items: item} }

// Map accepts an object with any keys.
func Map(value *Shape) *Shape { return &Shape{kind: source.Object, want: "an object", items: value} }

// Object accepts an object with the fields, of which some are required. Other
// keys are reported but do no harm.
func Object(fields Fields, required ...string) *Shape {
	return &Shape{kind: source.Object, want: "an object", fields: fields, required: required}
}

// Either accepts what any of the shapes does.
func Either(shapes ...*Shape) *Shape {
	var wants []string
	for _, shape := range shapes {
		wants = append(wants, shape.want)
	}
	return &Shape{alternatives: shapes, want: either(slices.Compact(wants))}
}

// Pick chooses the shape by looking at the value.
func Pick(pick func(*source.Node) *Shape) *Shape { return &Shape{pick: pick} }

// Unused accepts anything, and reports that it has no effect, with advice.
func Unused(advice string) *Shape { return &Shape{anything: true, unused: advice} }

func either(options []string) string {
	if last := len(options) - 1; last > 0 {
		return strings.Join(options[:last], ", ") + " or " + options[last]
	}
	return options[0]
}

// Loose makes a container drop a bad item alone, not go down with it.
func (s Shape) Loose() *Shape { s.loose = true; return &s }

// Forgiving marks the problems at and below a shape as Forgiven.
func (s Shape) Forgiving() *Shape { s.forgiving = true; return &s }

// As gives a shape its role.
func (s Shape) As(role Role) *Shape { s.role = role; return &s }

// Wanting replaces the words that describe a shape.
func (s Shape) Wanting(want string) *Shape { s.want = want; return &s }

// Rest gives a shape to the keys that an object does not name.
func (s Shape) Rest(value *Shape) *Shape { s.items = value; return &s }

// Hinting names the right key for wrong ones that do not look like it.
func (s Shape) Hinting(hints map[string]string) *Shape { s.hints = hints; return &s }

// With adds fields to an object, or replaces them. A nil shape removes one.
func (s Shape) With(fields Fields) *Shape {
	s.fields = maps.Clone(s.fields)
	maps.Copy(s.fields, fields)
	maps.DeleteFunc(s.fields, func(_ string, shape *Shape) bool { return shape == nil })
	return &s
}

// Has reports whether an object names the key.
func (s *Shape) Has(key string) bool { return s.fields[key] != nil }

// Requiring replaces the keys that an object must have.
func (s Shape) Requiring(keys ...string) *Shape { s.required = keys; return &s }
