package fixes

import (
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/policy"
)

// This file judges the keys of a global file on V1, which any project may follow.

// onlyAddsOwnDenies reports whether the keys are as they were, but for new denies under ocvet's own keys.
// Any other key could be one that a project has too. It may come or move only if such a deny follows it
// with the same pattern, which then decides all its requests whatever a project gives the key.
func (c keyChange) onlyAddsOwnDenies() bool {
	old := placesOf(c.was, keyOf)
	now := slices.DeleteFunc(slices.Clone(c.now), func(r *opencode.Rule) bool {
		_, known := old[keyOf(r)]
		return !known && r.Effect == policy.Deny && c.hasOwnKey(r)
	})
	if !slices.Equal(actionKeysOf(c.was), actionKeysOf(now)) {
		return false
	}
	outvoted := c.outvotedKeys()
	isOutvoted := func(r *opencode.Rule) bool { return outvoted[keyOf(r)] }
	was := slices.DeleteFunc(slices.Clone(c.was), isOutvoted)
	return slices.EqualFunc(was, slices.DeleteFunc(now, isOutvoted), sameOrStricter)
}

func actionKeysOf(rules []*opencode.Rule) []actionKey {
	keys := make([]actionKey, len(rules))
	for i, r := range rules {
		keys[i] = keyOf(r).actionKey
	}
	return slices.Compact(keys)
}

// outvotedKeys returns the keys of the denies that come again later, under ocvet's own key.
func (c keyChange) outvotedKeys() map[ruleKey]bool {
	inForce := c.after.Top
	if c.agent != "" {
		inForce = c.after.AgentOrNone(c.agent).Own
	}
	outvoted := map[ruleKey]bool{}
	comesAgain := map[policy.Key]bool{}
	for _, r := range slices.Backward(inForce) {
		switch {
		case r.Layer != c.changed() || !r.Plain() || r.Effect != policy.Deny || keyOf(r).bare:
		case c.hasOwnKey(r):
			comesAgain[r.Key()] = true
		case comesAgain[r.Key()]:
			outvoted[keyOf(r)] = true
		}
	}
	return outvoted
}

// keepsSharedActions reports whether no action gets a key that a project may have too, or
// loses one for a new rule. All of the project's rules under that key would move.
func (c keyChange) keepsSharedActions(setsRule bool) bool {
	gainsOne := c.hasMoreSharedActions(c.now, c.was, c.old())
	return !gainsOne && (!setsRule || !c.hasMoreSharedActions(c.was, c.now, c.changed()))
}

// hasMoreSharedActions reports whether some rules stand under such a key, and the other version of the file lacks it.
func (c keyChange) hasMoreSharedActions(some, others []*opencode.Rule, otherVersion *opencode.Layer) bool {
	known := placesOf(others, func(r *opencode.Rule) actionKey { return keyOf(r).actionKey })
	section := edit.Section{Layer: otherVersion, Agent: c.agent}
	return slices.ContainsFunc(some, func(r *opencode.Rule) bool {
		_, isKnown := known[keyOf(r).actionKey]
		return !isKnown && !c.hasOwnKey(r) && (!keyOf(r).bare || !section.IsVacant(r.Action))
	})
}

// vacatesHarmfully reports whether a bare allow goes that did more than repeat the default.
func (c keyChange) vacatesHarmfully() bool {
	section := edit.Section{Layer: c.changed(), Agent: c.agent}
	return slices.ContainsFunc(c.was, func(r *opencode.Rule) bool {
		return r.Form == opencode.Keyed && section.IsVacant(keyOf(r).action) && (c.agent != "" || c.mayFollowStricter(r))
	})
}

// expandsHarmfully reports whether an action's bare effect becomes an object that opens
// other requests. A project's object replaced the effect whole, and now merges with it.
func (c keyChange) expandsHarmfully() bool {
	old := placesOf(c.was, keyOf)
	for _, r := range c.now {
		key := keyOf(r)
		place, wasBare := old[ruleKey{actionKey: key.actionKey, bare: true}]
		if !wasBare || key.bare {
			continue
		}
		// A project's "*" would move ahead of its other patterns.
		if key.pattern == "*" || c.agent != "" || c.mayFollowStricter(c.was[place]) {
			return true
		}
	}
	return false
}

// mayFollowStricter reports whether a stricter rule may come before a bare effect. That
// rule has decided what a project's patterns leave out, and the effect would now beat it.
func (c keyChange) mayFollowStricter(bare *opencode.Rule) bool {
	for _, layer := range c.before.Layers[:c.index+1] {
		for _, r := range layer.TopRules() {
			if r == bare {
				break
			}
			// A project may give any earlier key a deny.
			if r.MayOverlap(bare.Scope) && (bare.Effect != policy.Deny || r.Action == bare.Action) {
				return true
			}
		}
	}
	return slices.ContainsFunc(c.before.Agents, func(agent *opencode.Agent) bool {
		return !agent.Internal() && hasStricterBuiltIn(agent, bare)
	})
}

// hasStricterBuiltIn reports whether OpenCode's own rules are stricter than a bare effect anywhere.
func hasStricterBuiltIn(agent *opencode.Agent, bare *opencode.Rule) bool {
	stricter := false
	for _, r := range agent.Rules {
		if r.Form == opencode.BuiltIn && r.MayOverlap(bare.Scope) {
			stricter = bare.Effect.Weaker(r.Effect) || stricter && r.Resource != "*"
		}
	}
	return stricter
}
