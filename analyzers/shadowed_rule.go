package analyzers

import (
	"fmt"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/policy"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "shadowed-rule", Level: finding.Warning, Security: true,
		Summary: "A rule that never applies, because later rules cover it and say otherwise.",
		Doc: "The last matching rule wins, not the most specific. The cover may be one rule or several together. It " +
			"is an error if a deny becomes an allow. `--unsafe-fixes` moves a dead deny after its shadow.\n\n" +
			"In V1 a key keeps the place that it had in an earlier file, so a project's rule can lose to the " +
			"global `*`.",
	},
	Bad:      rules("deny shell git push *", "allow shell git *"),
	Good:     rules("allow shell git *", "deny shell git push *"),
	YieldsTo: []string{"duplicate-rule", "id-mismatch", "unknown-action", "wildcard-blocker"},
	Run:      findShadowedRules,
})

func findShadowedRules(p *Pass) {
	for _, dead := range p.deadRules() {
		r, winner := dead.rule, dead.winner
		if winner == nil || winner.Effect == r.Effect {
			continue
		}
		result := outcome(dead.witness, winner.Effect, r.Agent)
		f := finding.Finding{
			Message: fmt.Sprintf("%s never applies: %s, so %s", r, dead.cause(), result),
			Related: finding.Link(winner.At(), "this rule wins"),
		}
		f.Advice, f.Fix = adviseOnShadow(p, dead)
		if r.Effect == policy.Deny && winner.Effect == policy.Allow {
			f.Level = finding.Error
		}
		p.ReportRule(r, f)
	}
}

func adviseOnShadow(p *Pass, dead deadRule) (string, *finding.Fix) {
	const moveIt = "move it after that rule, since the last match wins"
	r, winner := dead.rule, dead.winner
	switch {
	case winner.Form == opencode.BuiltIn:
		return "remove it, since no rule can come after that one", nil
	case dead.how == replaced:
		return "remove one of them", nil
	case p.precedes(winner.Layer, r.Layer):
		return "V1 keeps each key where an earlier file put it, so reorder that file, " +
			"or use a pattern that it does not have", nil
	case winner.Layer == r.Layer && winner.Item.Start < r.Item.Start:
		return "OpenCode does not take these two in the order that they are written; " +
			"put both in one list or object, this one last", nil
	case winner.Layer == r.Layer && r.Effect == policy.Deny:
		return moveIt, moveAfter(r, winner)
	default:
		return moveIt, nil
	}
}

// moveAfter moves a deny, with the key that holds it if need be, after a later rule.
func moveAfter(deny, winner *opencode.Rule) *finding.Fix {
	edits := edit.Move(deny, winner)
	if edits == nil {
		return nil
	}
	movesKey := deny.Item.Parent != winner.Item.Parent
	return &finding.Fix{Title: "move it after the rule that wins", Edits: edits, Unsure: movesKey}
}
