package fixes

import (
	"fmt"
	"maps"
	"slices"

	"ocvet/internal/inventory"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/source"
)

// startsNothing checks that OpenCode would run no code, and reach no address, that it did not before.
func startsNothing(before, after []*inventory.Entry) error {
	for _, change := range inventory.CompareConfigs(before, after) {
		if change.Widens() {
			return fmt.Errorf("%s would come into use, or change", change.Entry)
		}
	}
	return nil
}

// changesOnlyRules reports whether all other values of a file are as they were. Rules start nothing.
func (f editedFile) changesOnlyRules() bool {
	isSame := func(a, b *source.Node) bool {
		return a.Source() == b.Source() && a.Unknown == b.Unknown && a.Path() == b.Path()
	}
	return slices.EqualFunc(otherValues(f.old()), otherValues(f.changed()), isSame)
}

// otherValues returns the innermost values of a file that are no part of a permission rule.
func otherValues(layer *opencode.Layer) []*source.Node {
	isRule := make(map[*source.Node]bool, len(layer.Rules))
	for _, r := range layer.Rules {
		isRule[r.Item] = r.Form != opencode.Policy
	}
	var values []*source.Node
	for n := range layer.Doc.Root.All() {
		if len(n.Items) == 0 && !isRule[n] && !isRule[n.Parent] {
			values = append(values, n)
		}
	}
	return values
}

// switchesNothingOn is startsNothing for one file, whatever other files define or switch off.
func switchesNothingOn(f editedFile) error {
	before := switchesIn(f.old())
	for path := range switchesIn(f.changed()) {
		if !before[path] {
			return fmt.Errorf("%s could switch on what another file leaves off", path)
		}
	}
	if key := overridingSetting(f); key != "" {
		return fmt.Errorf("%q could replace a stricter setting", key)
	}
	if name := reassignedCommand(f); name != "" {
		return fmt.Errorf("command %q would run with another agent, which may do more", name)
	}
	return startsNothing(inventoryOf(f.before, f.old()), inventoryOf(f.after, f.changed()))
}

// limits are the settings that restrict something, and whose value replaces that of an earlier file.
var limits = [][]string{
	{"enabled_providers"}, {"disabled_providers"}, {"subagent_depth"},
	{"experimental", "subagent_depth"}, {"experimental", "primary_tools"},
}

// switches are the settings that pick the first agent, publish sessions or install
// code. Each has the one value, if any, that is safe in place of all others.
var switches = map[string]string{
	"default_agent": "", "share": `"disabled"`, "autoshare": "false", "autoupdate": "false", "update": `"disable"`,
}

// overridingSetting returns a setting that the file gains and that could replace a stricter one, or "".
func overridingSetting(f editedFile) string {
	for _, keys := range limits {
		if !f.isGlobal() && f.old().Setting(keys...) == nil && f.changed().Setting(keys...) != nil {
			return keys[len(keys)-1]
		}
	}
	for _, key := range slices.Sorted(maps.Keys(switches)) {
		was := f.old().Setting(key)
		now := f.changed().Setting(key)
		if now != nil && now.Source() != switches[key] && (was == nil || was.Source() != now.Source()) {
			return key
		}
	}
	return ""
}

// reassignedCommand returns a command of the file that names another agent than it did, or "".
// Without one it runs with the session's agent, which may be the strictest.
func reassignedCommand(f editedFile) string {
	agents := map[string]string{}
	for _, command := range f.old().Commands() {
		agents[command.Name] = command.Entry.Get("agent").Str()
	}
	for _, command := range f.changed().Commands() {
		if command.Entry.Get("agent").Str() != agents[command.Name] {
			return command.Name
		}
	}
	return ""
}

// inventoryOf returns what one file runs by itself. Another file could lift a policy, so nothing counts as blocked.
func inventoryOf(s *opencode.Setup, layer *opencode.Layer) []*inventory.Entry {
	alone := *s
	alone.Layers = []*opencode.Layer{layer}
	entries := inventory.Configured(&alone)
	for _, entry := range entries {
		if entry.State == inventory.Blocked {
			entry.State = inventory.On
		}
	}
	return entries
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
