// Package schema checks a parsed document against a table of shapes, and says
// which part of it a bad value takes along.
package schema

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"sync"

	"ocvet/internal/source"
)

// Role names what is lost when a value is rejected. Its users define the values.
type Role uint8

// Tag marks a shape that its users must tell from others. They define the values.
type Tag uint8

// Fields are the keys of an object and their shapes.
type Fields map[string]*Shape

// Hints name the right key for wrong ones that do not look like it. An empty
// hint is for a key that looks like one of the fields and is no slip for it.
type Hints map[string]string

// Shape describes the values that are accepted at one place. Shapes are never
// changed: each method returns a copy.
type Shape struct {
	kind source.Kind
	want Want
	test func(text string) bool
	role Role

	fields   Fields
	required []string
	hints    Hints
	// items is the shape of a list's elements, or of the keys that fields lacks.
	items *Shape

	alternatives []*Shape
	pick         func(*source.Node) *Shape

	// unused is set for a key that has no effect. instead is the key that has.
	unused  bool
	instead string

	loose     bool
	forgiving bool
}

// The plain shapes.
var (
	Any      = &Shape{}
	Text     = plain(source.String, "text", nil)
	Bool     = plain(source.Bool, "true or false", nil)
	False    = plain(source.Bool, "false", func(text string) bool { return text == "false" })
	Number   = plain(source.Number, "a number", func(text string) bool { return text != "NaN" })
	Integer  = Range("a whole number", math.Inf(-1), math.Inf(1))
	Count    = Range("a whole number from 0 up", 0, math.Inf(1))
	Positive = Range("a whole number above 0", 1, math.Inf(1))
	Texts    = List(Text)
)

func plain(kind source.Kind, name string, test func(string) bool) *Shape {
	return &Shape{kind: kind, want: Want{Name: name}, test: test}
}

// Range accepts the whole numbers from low to high.
func Range(name string, low, high float64) *Shape {
	const largestExact = 1 << 53
	return plain(source.Number, name, func(text string) bool {
		value, err := strconv.ParseFloat(text, 64)
		isWhole := err == nil && value == math.Trunc(value) && math.Abs(value) < largestExact
		return isWhole && low <= value && value <= high
	})
}

// Words accepts the given texts.
func Words(words ...string) *Shape {
	return &Shape{
		kind: source.String,
		want: wantWords(words),
		test: func(text string) bool { return slices.Contains(words, text) },
	}
}

// TextThat accepts the texts that pass a test.
func TextThat(name string, test func(string) bool) *Shape { return plain(source.String, name, test) }

// NumberThat accepts the numbers whose text passes a test.
func NumberThat(name string, test func(string) bool) *Shape { return plain(source.Number, name, test) }

// List accepts an array of items.
func List(item *Shape) *Shape { return plain(source.Array, "a list", nil).Rest(item) }

// Map accepts an object with any keys.
func Map(value *Shape) *Shape { return Object(nil).Rest(value) }

// Object accepts an object with the fields, of which some are required. Other
// keys are reported but do no harm.
func Object(fields Fields, required ...string) *Shape {
	return &Shape{kind: source.Object, want: Want{Name: "an object"}, fields: fields, required: required}
}

// Either accepts what any of the shapes does.
func Either(shapes ...*Shape) *Shape { return &Shape{alternatives: shapes, want: wantEither(shapes)} }

// Pick chooses the shape by looking at the value.
func Pick(pick func(*source.Node) *Shape) *Shape { return &Shape{pick: pick} }

// Lazy builds a shape only once a document has a value for it.
func Lazy(build func() *Shape) *Shape {
	shape := sync.OnceValue(build)
	return Pick(func(*source.Node) *Shape { return shape() })
}

// Unused accepts anything, and reports that its key has no effect. The tag says why.
func Unused(why Tag) *Shape { return &Shape{unused: true, want: Want{Tag: why}} }

// Instead names the key that does the work of an unused one.
func (s Shape) Instead(key string) *Shape {
	s.instead = key
	return &s
}

// Loose makes a container drop a bad item alone, not go down with it.
func (s Shape) Loose() *Shape {
	s.loose = true
	return &s
}

// Forgiving marks the problems at and below a shape as Forgiven.
func (s Shape) Forgiving() *Shape {
	s.forgiving = true
	return &s
}

// As gives a shape its role.
func (s Shape) As(role Role) *Shape {
	s.role = role
	return &s
}

// Tagged gives a shape its tag.
func (s Shape) Tagged(tag Tag) *Shape {
	s.want.Tag = tag
	return &s
}

// Named replaces the name of what a shape accepts.
func (s Shape) Named(name string) *Shape {
	s.want.Name = name
	return &s
}

// Like names what a shape accepts by showing a value.
func (s Shape) Like(example string) *Shape {
	s.want.Name = example
	s.want.ShowsValue = true
	return &s
}

// Rest gives a shape to the keys that an object does not name.
func (s Shape) Rest(value *Shape) *Shape {
	s.items = value
	return &s
}

// Hinting replaces an object's hints.
func (s Shape) Hinting(hints Hints) *Shape {
	s.hints = hints
	return &s
}

// With adds fields to an object, or replaces them. A nil shape removes one.
func (s Shape) With(fields Fields) *Shape {
	s.fields = maps.Clone(s.fields)
	maps.Copy(s.fields, fields)
	maps.DeleteFunc(s.fields, func(_ string, shape *Shape) bool { return shape == nil })
	return &s
}

// Requiring replaces the keys that an object must have.
func (s Shape) Requiring(keys ...string) *Shape {
	s.required = keys
	return &s
}

// Has reports whether an object names the key.
func (s *Shape) Has(key string) bool { return s.fields[key] != nil }

// Uses reports whether an object names the key, and it has an effect.
func (s *Shape) Uses(key string) bool { return s.Has(key) && !s.fields[key].unused }
