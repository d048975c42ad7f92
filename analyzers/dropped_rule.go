package analyzers

import (
	"ocvet/internal/finding"
	"ocvet/internal/opencode"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "dropped-rule", Level: finding.Error, Security: true,
		Summary: "A rule or policy that OpenCode throws away.",
		Doc: "V2 drops a rule that lacks a field, has a list as its resource, or spells its effect in any other way than " +
			"`allow`, `ask` or `deny`. V1 refuses to start.",
	},
	Bad:  rules("Deny shell git push *"),
	Good: rules("deny shell git push *"),
	Run:  reportDrops(opencode.DroppedRule, nil),
})
