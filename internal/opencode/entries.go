package opencode

import (
	"slices"

	"ocvet/internal/source"
)

// Entries are what the files say of one thing, such as a server or a provider, earliest first.
type Entries []*source.Node

// Last returns the entry of the latest file.
func (e Entries) Last() *source.Node { return e[len(e)-1] }

// Setting follows keys down from the latest entry that has them. It returns nil if none does.
func (e Entries) Setting(keys ...string) *source.Node {
	for _, entry := range slices.Backward(e) {
		if value := entry.Get(keys...); value != nil {
			return value
		}
	}
	return nil
}

// byName gathers some items of each layer, and groups those of one name, in the order of first mention.
func byName[Item any](layers []*Layer, itemsOf func(*Layer) []Item, nameOf func(Item) string) [][]Item {
	var groups [][]Item
	places := map[string]int{}
	for _, layer := range layers {
		for _, item := range itemsOf(layer) {
			name := nameOf(item)
			if _, known := places[name]; !known {
				places[name] = len(groups)
				groups = append(groups, nil)
			}
			groups[places[name]] = append(groups[places[name]], item)
		}
	}
	return groups
}

// entriesUnder returns what the configs hold under a key of V1's or its plural, by name.
func (s *Setup) entriesUnder(key string) [][]*source.Node {
	return byName(s.Layers, func(l *Layer) []*source.Node { return l.inEitherDialect(key) }, (*source.Node).Name)
}
