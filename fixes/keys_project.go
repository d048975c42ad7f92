package fixes

import (
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// This file judges the keys of a project's file on V1, which any global file may come before.

// startsObject reports whether an action that people write gets an object of
// patterns which could open what an earlier file closes, or what this one did.
func (c keyChange) startsObject() bool {
	hadObject := map[string]bool{}
	bareEffects := map[string]policy.Effect{}
	for _, r := range c.was {
		if keyOf(r).bare {
			bareEffects[r.Action] = r.Effect
		} else {
			hadObject[keyOf(r).action] = true
		}
	}
	places := placesOf(c.now, keyOf)
	for _, r := range c.now {
		key := keyOf(r)
		if key.bare || hadObject[key.action] || c.hasOwnKey(r) {
			continue
		}
		// An object replaces an earlier file's bare effect, so it must say something of every request.
		_, coversAll := places[ruleKey{actionKey: key.actionKey, pattern: "*"}]
		// A bare effect hid an earlier file's patterns, and an object lets its allows through again.
		effect, wasBare := bareEffects[r.Action]
		if !coversAll || wasBare && effect != policy.Allow {
			return true
		}
	}
	return false
}

// narrowsEarlierFiles reports whether the section gives no weaker effect on top of any earlier files.
func (c keyChange) narrowsEarlierFiles() bool {
	places := placesOf(c.now, keyOf)
	// A bare allow replaces all that earlier files say of its action, so it may go, or become "*" in an object.
	mayAllow := map[ruleKey]bool{}
	var kept []movedRule
	for _, r := range c.was {
		key := keyOf(r)
		place, stays := places[key]
		switch {
		case stays && sameOrStricter(r, c.now[place]):
			kept = append(kept, movedRule{Rule: r, place: place})
		case key.bare && r.Effect == policy.Allow && r.Form == opencode.Keyed:
			mayAllow[ruleKey{actionKey: key.actionKey, pattern: "*"}] = true
		default:
			return false
		}
	}
	old := placesOf(c.was, keyOf)
	for _, r := range c.now {
		if _, known := old[keyOf(r)]; known || mayAllow[keyOf(r)] {
			continue
		}
		// The top-level tools of all files come first, and take the same keys of permission with them.
		movesOthers := r.Form == opencode.Switched && r.Agent == ""
		if r.Effect != policy.Deny || movesOthers {
			return false
		}
	}
	return !weakerOvertakes(kept)
}
