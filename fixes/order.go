package fixes

import (
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/prove"
)

// Most fixes drop a repeated rule, add a deny or move one. The order of the rules
// shows that those are harmless, in time that grows only with their number.

// evident reports whether the lists keep to the claim whatever their patterns
// match. Neither may have a pattern twice.
func (c claim) evident(before, after []*opencode.Rule) bool {
	if slices.EqualFunc(before, after, prove.SameRule) {
		return true
	}
	if c.promise != lessAccess || slices.ContainsFunc(before, isUnknown) || slices.ContainsFunc(after, isUnknown) {
		return false
	}
	places := placesOf(after, (*opencode.Rule).Key)
	kept := make([]movedRule, 0, len(before))
	for _, r := range before {
		place, stays := places[r.Key()]
		if !stays || after[place].Effect != r.Effect {
			return false
		}
		kept = append(kept, movedRule{Rule: r, place: place})
	}
	return countNot(policy.Deny, after) == countNot(policy.Deny, before) && !weakerOvertakes(kept)
}

func isUnknown(r *opencode.Rule) bool { return r.Unknown }

func countNot(effect policy.Effect, rules []*opencode.Rule) int {
	count := 0
	for _, r := range rules {
		if r.Effect != effect {
			count++
		}
	}
	return count
}

// placesOf returns the index of each rule by its key.
func placesOf[K comparable](rules []*opencode.Rule, key func(*opencode.Rule) K) map[K]int {
	places := make(map[K]int, len(rules))
	for i, r := range rules {
		places[key(r)] = i
	}
	return places
}

// movedRule is a rule of the old list, with its place in the new one.
type movedRule struct {
	*opencode.Rule
	place int
}

// weakerOvertakes reports whether a rule now comes after a stricter one that it
// used to come before. The rules are in their old order.
func weakerOvertakes(rules []movedRule) bool {
	furthest := map[policy.Effect]int{}
	for _, r := range rules {
		for effect, place := range furthest {
			if place > r.place && effect.Weaker(r.Effect) {
				return true
			}
		}
		furthest[r.Effect] = max(furthest[r.Effect], r.place)
	}
	return false
}
