package analyzers

import (
	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/source"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "dropped-rule", Level: finding.Error, Security: true,
		Summary: "A rule or policy that OpenCode throws away.",
		Doc: "V2 drops a rule that lacks a field, has a list as its resource, or spells its effect in any other " +
			"way than `allow`, `ask` or `deny`. V1 refuses to start.",
	},
	Bad:  rules("Deny shell git push *"),
	Good: rules("deny shell git push *"),
	Run:  findDroppedRules,
})

func findDroppedRules(p *Pass) { reportEach(p, rejectedRule) }

func rejectedRule(fact *opencode.RejectedRule) finding.Finding {
	f := misfit(&fact.Misfit, "drops this rule")
	f.Evidence = []source.Span{fact.Unit}
	return f
}
