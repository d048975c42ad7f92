package inventory

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"ocvet/internal/opencode"
	"ocvet/internal/source"
)

// merged is the values that a setup's configs give one key, earliest first.
// Objects add to each other, and any other value replaces what came before.
type merged []given

// given is a value that OpenCode accepts, and the file that gives it.
type given struct {
	*source.Node
	layer *opencode.Layer
}

// setting merges a top-level setting, which may go by several keys.
func (l *lister) setting(keys ...string) merged {
	var all merged
	for _, value := range l.each(keys...) {
		all = all.with(value)
	}
	return all
}

// each returns what each config gives for some top-level keys, without merging.
func (l *lister) each(keys ...string) []given {
	var all []given
	for _, layer := range l.Layers {
		for _, key := range keys {
			if value := layer.Setting(key); value != nil {
				all = append(all, given{Node: value, layer: layer})
			}
		}
	}
	return all
}

// merging merges what the model has found in several files for one name.
func (l *lister) merging(values []*source.Node) merged {
	var all merged
	for _, value := range values {
		all = all.with(given{Node: value, layer: l.LayerOf(value.File)})
	}
	return all
}

// items returns the accepted values of a list or an object.
func (g given) items() []given {
	var items []given
	for _, item := range g.layer.KeptIn(g.Node) {
		items = append(items, given{Node: item, layer: g.layer})
	}
	return items
}

func (m merged) with(later given) merged {
	// What cannot be seen may be an object, so it hides nothing, and nothing hides it.
	if mayBeObject(later.Node) && mayBeObject(m.last()) {
		return append(m, later)
	}
	return merged{later}
}

func mayBeObject(n *source.Node) bool { return n.Is(source.Object) || n.Is(source.Opaque) }

// last returns the value that counts, or nil.
func (m merged) last() *source.Node {
	if len(m) == 0 {
		return nil
	}
	return m[len(m)-1].Node
}

func (m merged) get(key string) merged {
	var all merged
	for _, object := range m {
		if value := object.layer.Kept(object.Get(key)); value != nil {
			all = all.with(given{Node: value, layer: object.layer})
		}
	}
	return all
}

// fields returns the merged value of each key.
func (m merged) fields() map[string]merged {
	fields := map[string]merged{}
	for _, object := range m {
		for _, value := range object.items() {
			if value.Key != nil {
				fields[value.Name()] = fields[value.Name()].with(value)
			}
		}
	}
	return fields
}

func sortedKeys(fields map[string]merged) []string { return slices.Sorted(maps.Keys(fields)) }

// canonical writes the merged value so that its layout and the order of its keys do not show.
func (m merged) canonical() string {
	if !m.last().Is(source.Object) {
		return canonical(m.last())
	}
	var out strings.Builder
	fields := m.fields()
	for _, key := range sortedKeys(fields) {
		out.WriteString("{" + strconv.Quote(key) + fields[key].canonical() + "}")
	}
	return out.String()
}

// canonicalOf joins the canonical values of some keys.
func (m merged) canonicalOf(keys ...string) string {
	parts := make([]string, len(keys))
	for i, key := range keys {
		parts[i] = m.get(key).canonical()
	}
	return strings.Join(parts, "\n")
}

// canonical writes one value in the same way. It has the text of each {file:}, so it is never shown.
func canonical(n *source.Node) string {
	if n == nil {
		return ""
	}
	if n.Kind != source.Object && n.Kind != source.Array {
		return strconv.Quote(written(n)) + strconv.Quote(n.Text)
	}
	var parts []string
	for _, item := range slices.Concat(n.Elements(), n.Entries()) {
		parts = append(parts, strconv.Quote(item.Name())+canonical(item))
	}
	if n.Kind == source.Object {
		slices.Sort(parts)
	}
	return "[" + strings.Join(parts, ",") + "]"
}

// written returns a scalar with its placeholders as they are written.
func written(n *source.Node) string {
	if n.Is(source.Opaque) {
		return n.Source()
	}
	return n.Written()
}

// named returns the entries of a setting that is an object of names, after listing those that cannot be seen.
func (l *lister) named(kind Kind, objects merged) map[string]merged {
	l.addUnseen(kind, objects)
	entries := objects.fields()
	maps.DeleteFunc(entries, func(_ string, entry merged) bool { return entry.last().Is(source.Opaque) })
	return entries
}

// addUnseen lists each placeholder that stands for a whole object of names, or for one of its entries.
func (l *lister) addUnseen(kind Kind, objects merged) {
	for _, object := range objects {
		for _, value := range append(object.items(), object) {
			if value.Kind == source.Opaque {
				l.addValue(kind, value.Name(), value.Node)
			}
		}
	}
}
