package opencode

import (
	"slices"

	"ocvet/internal/source"
)

// This file gives access to the values of a layer that OpenCode accepts.

// Setting follows keys down from the top of a config, and returns the value if OpenCode accepts it.
func (l *Layer) Setting(keys ...string) *source.Node {
	if !l.IsConfig() {
		return nil
	}
	value := l.Kept(l.Doc.Root)
	for _, key := range keys {
		value = l.Kept(value.Get(key))
	}
	return value
}

// Kept returns a value of the file, or nil if OpenCode rejects it. It does not
// look at what holds the value.
func (l *Layer) Kept(n *source.Node) *source.Node {
	if l.report == nil {
		return nil
	}
	return l.report.Kept(n)
}

// KeptIn returns the entries of an object, or the elements of a list, that OpenCode accepts.
func (l *Layer) KeptIn(container *source.Node) []*source.Node {
	return append(l.keptEntries(container), l.keptElements(container)...)
}

func (l *Layer) keptEntries(object *source.Node) []*source.Node {
	return l.allKept(l.Kept(object).Entries())
}

func (l *Layer) keptElements(list *source.Node) []*source.Node {
	return l.allKept(l.Kept(list).Elements())
}

func (l *Layer) allKept(nodes []*source.Node) []*source.Node {
	return slices.DeleteFunc(slices.Clone(nodes), func(n *source.Node) bool { return l.Kept(n) == nil })
}

// Rejected returns the values that OpenCode rejects, each with all that it holds.
func (l *Layer) Rejected() []*source.Node {
	var rejected []*source.Node
	for n := range l.Doc.Root.All() {
		if l.report != nil && l.Kept(n) == nil {
			rejected = append(rejected, n)
		}
	}
	return rejected
}

// inEitherDialect returns what a key of V1's holds, and then what its plural does if this generation reads that.
func (l *Layer) inEitherDialect(key string) []*source.Node {
	items := l.KeptIn(l.Setting(key))
	if l.generation.configShape().Uses(key + "s") {
		items = append(items, l.KeptIn(l.Setting(key+"s"))...)
	}
	return items
}

func hasAny(n *source.Node, keys []string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return n.Get(key) != nil })
}
