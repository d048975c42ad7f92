package fixes

import (
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/policy"
)

// This file judges the keys of a global file on V1, which any project may follow.

// onlyAddsOwnDenies reports whether the keys are as they were, but for new denies
// under ocvet's own keys. Any other key could be one that a project has too.
func (c keyChange) onlyAddsOwnDenies() bool {
	old := placesOf(c.was, keyOf)
	rest := slices.DeleteFunc(slices.Clone(c.now), func(r *opencode.Rule) bool {
		_, known := old[keyOf(r)]
		return !known && r.Effect == policy.Deny && c.hasOwnKey(r)
	})
	return slices.EqualFunc(c.was, rest, sameOrStricter)
}

// addsSharedAction reports whether an action's key is new, and is one that a
// project may have after its "*". It does no harm once this file has put "*" first.
func (c keyChange) addsSharedAction() bool {
	known := map[string]bool{}
	for _, r := range c.was {
		if !c.hasOwnKey(r) {
			known[r.Action] = true
		}
	}
	for _, r := range c.now {
		if !c.hasOwnKey(r) && !known[r.Action] {
			return true
		}
		if r.Form == opencode.Keyed && keyOf(r).action == "*" {
			return false
		}
	}
	return false
}

// weakensOwnKey reports whether ocvet's own key gains an ask or an allow behind a
// shared key for the same action, where a project's rules would lose to it. An
// exception to a deny that is there already has no other place, and may go there.
func (c keyChange) weakensOwnKey(prover *policy.Prover) bool {
	old := placesOf(c.was, keyOf)
	for i, r := range c.now {
		place, known := old[keyOf(r)]
		if !c.hasOwnKey(r) || r.Effect == policy.Deny || known && sameOrStricter(c.was[place], r) {
			continue
		}
		action := policy.NewScope(r.Action, "*")
		isSharedForIt := func(other *opencode.Rule) bool { return !c.hasOwnKey(other) && other.MayOverlap(action) }
		deniesIt := func(other *opencode.Rule) bool {
			return c.hasOwnKey(other) && other.Effect == policy.Deny && prover.Covers(other.Scope, r.Scope) == policy.Yes
		}
		earlier := slices.Concat(c.inEarlierGlobalFiles(), c.now[:i])
		if slices.ContainsFunc(earlier, isSharedForIt) && !slices.ContainsFunc(earlier, deniesIt) {
			return true
		}
	}
	return false
}

// inEarlierGlobalFiles returns the rules that those have for the same section.
func (c keyChange) inEarlierGlobalFiles() []*opencode.Rule {
	var rules []*opencode.Rule
	for _, layer := range c.after.Layers[:c.index] {
		if c.after.IsGlobal(layer) {
			rules = append(rules, edit.Section{Layer: layer, Agent: c.agent}.Rules()...)
		}
	}
	return rules
}
