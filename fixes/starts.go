package fixes

import (
	"fmt"

	"ocvet/internal/inventory"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/source"
)

// startsNothing checks that OpenCode would run no code, and reach no address, that it did not before.
func startsNothing(before, after *opencode.Setup) error {
	for _, change := range inventory.Compare(inventory.Configured(before), inventory.Configured(after)) {
		if change.Widens() {
			return fmt.Errorf("%s would come into use, or change", change.Entry)
		}
	}
	return nil
}

// switchesNothingOn is startsNothing for one file, whatever other files define or switch off.
func switchesNothingOn(f editedFile) error {
	before := switchesIn(f.old())
	for path := range switchesIn(f.changed()) {
		if !before[path] {
			return fmt.Errorf("%s could switch on what another file leaves off", path)
		}
	}
	return startsNothing(withOnly(f.before, f.old()), withOnly(f.after, f.changed()))
}

// withOnly returns a setup as if it had no other file, as far as its inventory goes.
func withOnly(s *opencode.Setup, layer *opencode.Layer) *opencode.Setup {
	alone := *s
	alone.Layers = []*opencode.Layer{layer}
	return &alone
}

// switchesIn returns the path of each value that switches something on.
func switchesIn(layer *opencode.Layer) map[string]bool {
	paths := map[string]bool{}
	for n := range layer.Doc.Root.All() {
		if switchesOn(n) {
			paths[n.Path()] = true
		}
	}
	return paths
}

func switchesOn(n *source.Node) bool {
	switch n.Name() {
	case "enabled":
		return n.IsTrue()
	case "disable", "disabled":
		return n.Is(source.Bool) && !n.IsTrue()
	case "effect": // a policy that allows beats another file's deny
		return n.Text == string(policy.Allow) && n.Parent.Parent.Name() == "policies"
	default:
		return false
	}
}
