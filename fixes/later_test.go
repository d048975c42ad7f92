package fixes

import (
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/source"
)

// A later file on V1 can have the very key that a fix adds or moves in a project.
// The helpers here find those keys, so that all other later files can be tried.

// valuesOf returns the values of a file by their path. A tool's switch has that of its permission.
func valuesOf(layer *opencode.Layer) map[string]*source.Node {
	values := map[string]*source.Node{}
	for n := range layer.Doc.Root.All() {
		values[pathOf(n)] = n
	}
	return values
}

func pathOf(n *source.Node) string {
	switch {
	case n.Parent == nil:
		return ""
	case n.Name() == "tools":
		return pathOf(n.Parent) + "/permission"
	default:
		return pathOf(n.Parent) + "/" + n.Name()
	}
}

// isTouched reports whether the key at a path comes, goes, changes its form or changes places with another.
func isTouched(path string, before, after map[string]*source.Node) bool {
	was, now := before[path], after[path]
	if was == nil || now == nil {
		return was != now
	}
	changesPlaces := func(other *source.Node) bool {
		moved := after[pathOf(other)]
		return moved != nil && (other.Start < was.Start) != (moved.Start < now.Start)
	}
	return was.Kind != now.Kind || was.Parent != nil && slices.ContainsFunc(was.Parent.Items, changesPlaces)
}

// hasTouchedKey reports whether a later file has a rule's key that an edit touches.
func hasTouchedKey(later, old, changed *opencode.Layer) bool {
	before, after := valuesOf(old), valuesOf(changed)
	for path, n := range valuesOf(later) {
		holdsRules := slices.Contains([]string{"agent", "permission", "tools"}, n.Name())
		if !holdsRules && isTouched(path, before, after) {
			return true
		}
	}
	return false
}
