package analyzers

import (
	"fmt"
	"slices"

	"ocvet/internal/opencode"
)

// This file is the part of shadowed-rule that says what to do where moving one rule is not it.

// innerShadows returns, for each rule that hides one, advice on a second shadow that moving it up would lay bare.
func innerShadows(p *Pass) map[*opencode.Rule]string {
	advice := map[*opencode.Rule]string{}
	for _, dead := range p.deadRules() {
		s := p.segmentOf(dead.rule)
		if !dead.isShadowed() || !dead.rule.Effect.Restricts() || s == nil || advice[dead.winner] != "" {
			continue
		}
		for _, later := range s.after(dead.rule) {
			if later == dead.winner || !p.prover.Spend(overlapCost) {
				break
			}
			if later.Plain() && later.Effect.Weaker(dead.rule.Effect) && isNarrower(p.prover, dead.rule, later) {
				advice[dead.winner] = fmt.Sprintf("order the rules from broad to narrow: %s first, and %s after %s",
					dead.winner, dead.rule, later)
			}
		}
	}
	return advice
}

// adviseOnRepeatedDefaults adds advice for each rule that shadows others, and that its list also starts with.
func adviseOnRepeatedDefaults(p *Pass, advice map[*opencode.Rule]string) {
	for winner := range p.misplacedRules() {
		if s := p.segmentOf(winner); s != nil && advice[winner] == "" && repeatsFirstRule(s, winner) {
			advice[winner] = fmt.Sprintf("remove the later %s, which the list already starts with", winner)
		}
	}
}

// repeatsFirstRule reports whether a catch-all is also the first rule for its action in its list.
func repeatsFirstRule(s *segment, r *opencode.Rule) bool {
	if !isCatchAll(r) || r.Form != opencode.Listed {
		return false
	}
	at := slices.IndexFunc(s.rules, func(other *opencode.Rule) bool { return other.MayOverlap(r.Scope) })
	first := s.rules[max(at, 0)]
	return first != r && first.Item.Parent == r.Item.Parent && first.Key() == r.Key() && first.Effect == r.Effect
}

// adviseOnRemoval returns advice if no order would let both rules apply, and else "".
func adviseOnRemoval(p *Pass, dead deadRule) string {
	r, winner := dead.rule, dead.winner
	switch {
	case winner.Form == opencode.BuiltIn:
		return "remove it, since no rule can come after that one"
	case dead.how == replaced, covers(p.prover, r, winner) && covers(p.prover, winner, r):
		return "remove the one that you do not mean"
	default:
		return ""
	}
}

// adviseOnHiddenOrder returns advice if moving either rule would not help, and else "".
func adviseOnHiddenOrder(p *Pass, dead deadRule, keys *decidingKeys) string {
	r, winner := dead.rule, dead.winner
	switch {
	case keys != nil || p.precedes(winner.Layer, r.Layer):
		return "V1 keeps each key where an earlier file put it, so reorder that file, " +
			"or use a pattern that it does not have"
	case winner.Layer == r.Layer && winner.Item.Start < r.Item.Start:
		return "OpenCode does not take these two in the order that they are written; " +
			"put both in one list or object, this one last"
	default:
		return ""
	}
}
