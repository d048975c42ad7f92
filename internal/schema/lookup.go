package schema

import (
	"cmp"
	"slices"

	"ocvet/internal/source"
)

// This file says what a table of shapes allows at one place in a document, for an editor to offer.

// KeysAt returns the keys that have an effect in an object of a document with this shape.
func (s *Shape) KeysAt(object *source.Node) []string {
	var keys []string
	for _, shape := range s.shapesAt(object) {
		for key, field := range shape.fields {
			if !field.unused {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// WordsAt returns the few texts that a value of a document with this shape may be, if there are only a few.
func (s *Shape) WordsAt(value *source.Node) []string {
	var words []string
	for _, shape := range s.shapesAt(value) {
		words = append(words, shape.want.Words...)
	}
	return words
}

// shapesAt returns each shape that a value may have, given the shape of its document's root.
func (s *Shape) shapesAt(n *source.Node) []*Shape {
	if n.Parent == nil {
		return s.choicesFor(n)
	}
	var shapes []*Shape
	for _, container := range s.shapesAt(n.Parent) {
		inner := cmp.Or(container.fields[n.Name()], container.items)
		if inner != nil && container.kind == n.Parent.Kind {
			shapes = append(shapes, inner.choicesFor(n)...)
		}
	}
	return shapes
}

// choicesFor returns a shape's alternatives, or those of them that a value's "type" names.
func (s *Shape) choicesFor(n *source.Node) []*Shape {
	if s.pick != nil {
		return s.pick(n).choicesFor(n)
	}
	if s.alternatives == nil {
		return []*Shape{s}
	}
	var all, named []*Shape
	for _, alternative := range s.alternatives {
		all = append(all, alternative.choicesFor(n)...)
	}
	for _, shape := range all {
		if field := shape.fields["type"]; field != nil && slices.Contains(field.want.Words, n.Get("type").Str()) {
			named = append(named, shape)
		}
	}
	if named != nil {
		return named
	}
	return all
}
