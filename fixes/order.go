package fixes

import (
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/prove"
)

// Most edits drop a repeated rule, add one or move a deny. The order of the rules
// shows that those are harmless, in time that grows only with their number.

// evident reports whether the lists keep to the claim whatever their patterns
// match. Neither may have a pattern twice.
func (c claim) evident(before, after []*opencode.Rule) bool {
	if slices.EqualFunc(before, after, prove.SameRule) {
		return true
	}
	switch {
	case slices.ContainsFunc(before, isUnknown) || slices.ContainsFunc(after, isUnknown):
		return false
	case c.promise == ownRequests:
		return c.changesOnlyOwnRules(before, after)
	default:
		return c.promise == lessAccess && onlyTightens(before, after)
	}
}

// changesOnlyOwnRules reports whether the lists differ only in rules for the
// claim's very scopes and, if it names effects, only by new rules with those.
func (c claim) changesOnlyOwnRules(before, after []*opencode.Rule) bool {
	own := make(map[policy.Key]bool, len(c.own))
	for _, scope := range c.own {
		own[scope.Key()] = true
	}
	others := func(rules []*opencode.Rule) []*opencode.Rule {
		return slices.DeleteFunc(slices.Clone(rules), func(r *opencode.Rule) bool { return own[r.Key()] })
	}
	if len(c.effects) == 0 {
		return slices.EqualFunc(others(before), others(after), prove.SameRule)
	}
	hasOtherEffect := func(r *opencode.Rule) bool { return own[r.Key()] && !slices.Contains(c.effects, r.Effect) }
	return slices.EqualFunc(before, others(after), prove.SameRule) && !slices.ContainsFunc(after, hasOtherEffect)
}

// onlyTightens reports whether no rule goes, only denies come, and no weaker rule overtakes a stricter one.
func onlyTightens(before, after []*opencode.Rule) bool {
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

// differingParts returns two lists without the rules that both start and end with.
// What is evident for those parts holds for the whole, whatever stands around them.
func differingParts(before, after []*opencode.Rule) (was, now []*opencode.Rule) {
	isSame := func(a, b *opencode.Rule) bool { return a == b || a.Unknown == b.Unknown && prove.SameRule(a, b) }
	for len(before) > 0 && len(after) > 0 && isSame(before[0], after[0]) {
		before, after = before[1:], after[1:]
	}
	for len(before) > 0 && len(after) > 0 && isSame(before[len(before)-1], after[len(after)-1]) {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	return before, after
}

// withoutRepeats leaves out each rule whose very patterns come again later.
func withoutRepeats(rules []*opencode.Rule) []*opencode.Rule {
	last := make(map[policy.Key]int, len(rules))
	for i, r := range rules {
		if !r.Unknown {
			last[r.Key()] = i
		}
	}
	kept := make([]*opencode.Rule, 0, len(last))
	for i, r := range rules {
		if r.Unknown || last[r.Key()] == i {
			kept = append(kept, r)
		}
	}
	return kept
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
