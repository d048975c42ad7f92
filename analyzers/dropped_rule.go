package analyzers

import (
	"fmt"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/source"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "dropped-rule", Level: finding.Error, Security: true,
		Summary: "A rule or policy that OpenCode throws away.",
		Doc: "V2 drops a rule that lacks a field, has a list as its resource, or spells its effect in any other " +
			"way than `allow`, `ask` or `deny`. V1 refuses to start.\n\n" +
			"V2 applies rules through a plugin of its own. So `\"-*\"` or `\"-opencode.*\"` in `plugins` drops them all.",
	},
	Bad:  rules("Deny shell git push *"),
	Good: rules("deny shell git push *"),
	Run:  findDroppedRules,
})

func findDroppedRules(p *Pass) {
	reportEach(p, rejectedRule)
	for fact := range opencode.FactsOf[*opencode.OwnPluginOff](p.Setup) {
		if fact.ID == opencode.RulesPlugin {
			p.Report(finding.Finding{
				At:      fact.At,
				Message: fmt.Sprintf("OpenCode applies no rule of any file: this switches off its plugin %q", fact.ID),
				Advice:  `name only the plugins that you mean, or list "opencode.*" after it`,
			})
		}
	}
}

func rejectedRule(fact *opencode.RejectedRule) finding.Finding {
	f := misfit(&fact.Misfit, "drops this rule")
	f.Evidence = []source.Span{fact.Unit}
	return f
}
