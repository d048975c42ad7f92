package prove

import (
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// mostGuesses is how many guesses a comparison will try one by one.
const mostGuesses = 200

// Changes returns what differs between two versions of an agent, under every
// guess at their unknown rules. It reports false if that is undecided, as it is
// unless both have the same unknown rules in the same order.
func Changes(prover *policy.Prover, was, now *opencode.Agent, options policy.DiffOptions) ([]policy.Change, bool) {
	before := guesses(was.Rules)
	after := guesses(now.Rules)
	sameUnknowns := slices.EqualFunc(before, after, func(a, b guess) bool {
		return SameRule(was.Rules[a.index], now.Rules[b.index])
	})
	if !sameUnknowns || len(after) > mostGuesses {
		return nil, false
	}
	changes, decided := prover.Diff(noneMatches.access(was), noneMatches.access(now), options)
	for i := 0; i < len(before) && decided; i++ {
		var more []policy.Change
		more, decided = prover.Diff(before[i].access(was), after[i].access(now), options)
		changes = append(changes, more...)
	}
	return changes, decided
}

// SameRule reports whether two rules say the same, for the same agent.
func SameRule(a, b *opencode.Rule) bool {
	return a.Agent == b.Agent && a.Key() == b.Key() && a.EffectText() == b.EffectText()
}

// UnknownOpeners returns the agent's unknown rules that may let through a
// request which they could not before: the new ones, and those that now come
// after a restriction.
func UnknownOpeners(prover *policy.Prover, was, now *opencode.Agent) []*opencode.Rule {
	var openers []*opencode.Rule
	for i, rule := range now.Rules {
		if rule.Unknown && rule.Effect != policy.Deny && !opensNothingNew(prover, was, now, i) {
			openers = append(openers, rule)
		}
	}
	return openers
}

// opensNothingNew reports whether the unknown rule at an index was there before,
// and can decide no request now that it could not then.
func opensNothingNew(prover *policy.Prover, was, now *opencode.Agent, index int) bool {
	text := now.Rules[index].String()
	oldIndex := slices.IndexFunc(was.Rules, func(old *opencode.Rule) bool { return old.Unknown && old.String() == text })
	if oldIndex < 0 || !prover.Spend(guessCost*len(now.Rules)) {
		return false
	}
	before := guess{index: oldIndex, effect: policy.Allow}.access(was)
	after := guess{index: index, effect: policy.Allow}.access(now)
	changes, decided := prover.Diff(before, after, policy.DiffOptions{})
	opens := func(change policy.Change) bool { return change.Widens() && change.After.Index == index }
	return decided && !slices.ContainsFunc(changes, opens)
}
