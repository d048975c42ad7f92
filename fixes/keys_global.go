package fixes

import (
	"slices"

	"ocvet/internal/opencode"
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

// keepsSharedActions reports whether no action gets a key that a project may have too, or
// loses one for a new rule. All of the project's rules under that key would move.
func (c keyChange) keepsSharedActions(setsRule bool) bool {
	return !c.hasMoreSharedActions(c.now, c.was) && (!setsRule || !c.hasMoreSharedActions(c.was, c.now))
}

// hasMoreSharedActions reports whether some rules stand under such a key and none of the others do.
func (c keyChange) hasMoreSharedActions(some, others []*opencode.Rule) bool {
	known := placesOf(others, func(r *opencode.Rule) actionKey { return keyOf(r).actionKey })
	return slices.ContainsFunc(some, func(r *opencode.Rule) bool {
		_, isKnown := known[keyOf(r).actionKey]
		return !isKnown && !c.hasOwnKey(r)
	})
}

// expandsBareEffect reports whether an action's bare effect becomes an object. A
// project's object replaced the effect whole, and would now be reordered by its "*".
func (c keyChange) expandsBareEffect() bool {
	old := placesOf(c.was, keyOf)
	return slices.ContainsFunc(c.now, func(r *opencode.Rule) bool {
		_, wasBare := old[ruleKey{actionKey: keyOf(r).actionKey, bare: true}]
		return wasBare && !keyOf(r).bare
	})
}
