package edit

import (
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// V1 puts a project's key where the global config has the same key. So a global
// rule can come after a project's rules, and a new pattern can reorder them.

// Risk ranks how much of a project a global rule can override, the least first.
type Risk int

// The risks.
const (
	NoRisk Risk = iota
	// toolsRisk is that of a project's tools object, which comes before every permission.
	toolsRisk
	// wildcardRisk is that of a project's key for many actions, such as "*".
	wildcardRisk
	// patternRisk is that of the patterns which the global config has too.
	patternRisk
	// actionRisk is that of all a project's rules for the action.
	actionRisk
)

// Exposure is what edits of the global files can override in projects that were not read.
type Exposure struct {
	Risk Risk
	// parts name those rules of a project.
	parts []string
}

// ExposureOf compares two versions of a setup, for the requests of a scope. It is empty on V2.
func ExposureOf(before, after *opencode.Setup, scope *policy.Scope) Exposure {
	var e Exposure
	if !after.Generation.MergesByKey {
		return e
	}
	earlier := globalRules(before, scope)
	old := map[writtenAs]*opencode.Rule{}
	for _, r := range earlier {
		old[howWritten(r)] = r
	}
	kept := map[writtenAs]bool{}
	for _, r := range globalRules(after, scope) {
		kept[howWritten(r)] = true
		e.addChange(after, old[howWritten(r)], r)
	}
	for _, r := range earlier {
		// A project's patterns never merged with a bare effect.
		if !kept[howWritten(r)] && !HasOwnKey(r) && r.ResourceNode != nil {
			e.add(patternRisk, describe(r)+", which moves")
		}
	}
	return e
}

// addChange adds what a rule can override that it could not as it was. old is nil for a new rule.
func (e *Exposure) addChange(s *opencode.Setup, old, r *opencode.Rule) {
	if r.Effect != policy.Deny && (old == nil || r.Effect.Weaker(old.Effect)) {
		e.addBeatenBy(s, r)
	}
	switch {
	case old == nil && r.ResourceNode != nil && !HasOwnKey(r):
		e.add(patternRisk, describe(r)+", if that follows a broader pattern")
	case old != nil && old.ResourceNode == nil && IsOwnCatchAll(r) && r.Effect != policy.Deny:
		e.add(toolsRisk, fmt.Sprintf(`its "*" for any %s request, if it names "*" under "tools"`, r.Action))
	}
}

// ReachesPermissions reports whether more is at risk than a project's tools object,
// which every global ask or allow comes after.
func (e Exposure) ReachesPermissions() bool { return e.Risk > toolsRisk }

// Warning says what a rule, given in words, can override. It is "" if there is nothing.
func (e Exposure) Warning(rule string) string {
	if e.Risk == NoRisk {
		return ""
	}
	const form = "V1 merges files by key, so in a project that ocvet has not seen, " +
		"%s can override these, even if they deny: %s"
	return fmt.Sprintf(form, rule, strings.Join(e.parts, "; "))
}

func (e *Exposure) add(risk Risk, part string) {
	e.Risk = max(e.Risk, risk)
	if !slices.Contains(e.parts, part) {
		e.parts = append(e.parts, part)
	}
}

// addBeatenBy adds the rules of a project that V1 puts before a global ask or allow.
func (e *Exposure) addBeatenBy(s *opencode.Setup, r *opencode.Rule) {
	if r.Agent != "" {
		e.add(toolsRisk, fmt.Sprintf("its top-level rules, for agent %s", r.Agent))
	}
	for _, key := range sharedKeysBefore(s, r) {
		risk := wildcardRisk
		if key == r.Action {
			risk = actionRisk
		}
		e.add(risk, fmt.Sprintf("all its rules under %q", key))
	}
	followsAll := false
	for _, other := range globalRules(s, r.Reach()) {
		if other == r {
			break
		}
		if !HasOwnKey(r) && other.Agent == r.Agent && howWritten(other).key == howWritten(r).key {
			if !IsOwnCatchAll(other) {
				e.add(patternRisk, describe(other))
			}
			followsAll = followsAll || howWritten(other).pattern == everything
		}
	}
	// A rule for all of the action has beaten a project's tools already.
	if r.Agent == "" && !followsAll {
		e.add(toolsRisk, `its rules for what it names under "tools"`)
	}
}

func describe(r *opencode.Rule) string {
	return fmt.Sprintf("its rule for %s %q", r.Action, opencode.Shown(r.Resource))
}

// sharedKeysBefore returns the global keys ahead of a rule's own that a project may have for its action.
func sharedKeysBefore(s *opencode.Setup, r *opencode.Rule) []string {
	var keys []string
	action := policy.NewScope(r.Action, everything)
	for _, layer := range s.Layers[:slices.Index(s.Layers, r.Layer)+1] {
		for _, key := range (Section{Layer: layer, Agent: r.Agent}).keys() {
			if key == howWritten(r).key {
				return keys
			}
			if key != opencode.GlobalKey(r.Action) && policy.NewScope(key, everything).MayOverlap(action) {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// globalRules returns the rules of the global files that may match a request of the scope.
func globalRules(s *opencode.Setup, scope *policy.Scope) []*opencode.Rule {
	var rules []*opencode.Rule
	for _, layer := range s.Layers {
		if s.IsGlobal(layer) {
			rules = append(rules, layer.Rules...)
		}
	}
	return slices.DeleteFunc(rules, func(r *opencode.Rule) bool {
		return r.Form != opencode.Keyed || !scope.MayOverlap(r.Reach())
	})
}

// writtenAs is where a rule merges with those of other files.
type writtenAs struct{ agent, key, pattern string }

func howWritten(r *opencode.Rule) writtenAs {
	key := everything // for an effect that stands in place of the whole object
	if r.ActionNode != nil {
		key = r.ActionNode.Text
	}
	pattern := r.Resource
	if IsOwnCatchAll(r) { // it stands for the bare effect that it was
		pattern = everything
	}
	return writtenAs{agent: r.Agent, key: key, pattern: pattern}
}
