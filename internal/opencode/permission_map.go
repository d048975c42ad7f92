package opencode

import (
	"slices"

	"ocvet/internal/source"
)

// permissionMap is a permission or tools object in V1's dialect, in key order.
type permissionMap []permissionEntry

// permissionEntry is one key of such an object, with the rules that its value gives.
type permissionEntry struct {
	key string
	// bare is set if the value is an effect, and not an object of patterns.
	bare  bool
	rules []*Rule
}

func bareEntry(key string, rule *Rule) permissionEntry {
	return permissionEntry{key: key, bare: true, rules: []*Rule{rule}}
}

func (m permissionMap) rules() []*Rule {
	var rules []*Rule
	for _, entry := range m {
		rules = append(rules, entry.rules...)
	}
	return rules
}

// keyed reads a permission value.
func (l *Layer) keyed(permission *source.Node, agent string) permissionMap {
	if l.Kept(permission) == nil {
		return nil
	}
	if permission.Kind != source.Object {
		rule := l.addRule(Rule{Form: Keyed, Agent: agent, Item: permission, EffectNode: permission}, "*")
		return permissionMap{bareEntry("*", rule)}
	}
	var m permissionMap
	for _, value := range l.keptEntries(permission) {
		m = append(m, l.keyedEntry(value, agent))
	}
	return m
}

func (l *Layer) keyedEntry(value *source.Node, agent string) permissionEntry {
	key := value.Key
	action := l.generation.keyedAction(key.Text)
	if value.Kind != source.Object {
		parts := Rule{Form: Keyed, Agent: agent, Item: value, ActionNode: key, EffectNode: value}
		return bareEntry(key.Text, l.addRule(parts, action))
	}
	entry := permissionEntry{key: key.Text}
	for _, effect := range l.keptEntries(value) {
		parts := Rule{
			Form: Keyed, Agent: agent, Item: effect, ActionNode: key, ResourceNode: effect.Key, EffectNode: effect,
		}
		entry.rules = append(entry.rules, l.addRule(parts, action))
	}
	return entry
}

// switched reads a tools object.
func (l *Layer) switched(tools *source.Node, agent string) permissionMap {
	var m permissionMap
	for _, value := range l.keptEntries(tools) {
		parts := Rule{Form: Switched, Agent: agent, Item: value, ActionNode: value.Key, EffectNode: value}
		action := l.generation.keyedAction(toolPermission(value.Key.Text))
		m = append(m, bareEntry(value.Key.Text, l.addRule(parts, action)))
	}
	return m
}

// toolPermission returns the permission key that a tool's switch stands for.
func toolPermission(tool string) string {
	if tool == "write" || tool == "patch" {
		return "edit"
	}
	return tool
}

// asPermissions turns tools into permissions. Of the tools that share the edit
// permission, the last counts, in the place of the first.
func (m permissionMap) asPermissions() (permissionMap, []Fact) {
	var out permissionMap
	var facts []Fact
	isEdit := func(entry permissionEntry) bool { return entry.key == "edit" }
	for _, entry := range m {
		entry.key = toolPermission(entry.key)
		if entry.key != "edit" || !slices.ContainsFunc(out, isEdit) {
			out = append(out, entry)
			continue
		}
		edit := slices.IndexFunc(out, isEdit)
		earlier := out[edit].rules[0]
		later := entry.rules[0]
		if earlier.Effect != later.Effect && earlier.Plain() && later.Plain() {
			drop := Drop{Location: Location{At: earlier.At(), Agent: earlier.Agent}, Lost: RestrictionsIn(earlier.Item)}
			facts = append(facts, &OverriddenTool{Drop: drop, Overridden: earlier, Kept: later})
		}
		out[edit] = entry
	}
	return out, facts
}

// overlaid lays a later map over this one. A key keeps its first place, and
// combine gives its value. It also returns the rules that were replaced.
func (m permissionMap) overlaid(later permissionMap, combine combiner) (permissionMap, []*Rule) {
	out := slices.Clone(m)
	places := make(map[string]int, len(m))
	for i, entry := range m {
		places[entry.key] = i
	}
	var replaced []*Rule
	for _, entry := range later {
		at, exists := places[entry.key]
		if !exists {
			out = append(out, entry)
			continue
		}
		combined, lost := combine(out[at], entry)
		out[at] = combined
		replaced = append(replaced, lost...)
	}
	return out, replaced
}

// combiner makes one entry of two with the same key, and returns the rules that are lost.
type combiner func(earlier, later permissionEntry) (permissionEntry, []*Rule)

func replaceWhole(earlier, later permissionEntry) (permissionEntry, []*Rule) {
	return later, earlier.rules
}

// mergePatterns merges two objects of patterns key by key. A bare effect and an object replace each other.
func mergePatterns(earlier, later permissionEntry) (permissionEntry, []*Rule) {
	if earlier.bare || later.bare {
		return replaceWhole(earlier, later)
	}
	patterns, lost := earlier.byPattern().overlaid(later.byPattern(), replaceWhole)
	return permissionEntry{key: earlier.key, rules: patterns.inKeyOrder().rules()}, lost
}

func (e permissionEntry) byPattern() permissionMap {
	m := make(permissionMap, len(e.rules))
	for i, rule := range e.rules {
		m[i] = permissionEntry{key: rule.ResourceNode.Text, rules: e.rules[i : i+1]}
	}
	return m
}

func (m permissionMap) inKeyOrder() permissionMap {
	return slices.SortedStableFunc(slices.Values(m), func(a, b permissionEntry) int {
		return source.CompareKeys(a.key, b.key)
	})
}
