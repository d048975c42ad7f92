package analyzers

import (
	"fmt"
	"strings"

	"ocvet/internal/finding"
)

var undecided = register(&Analyzer{
	Rule: finding.Rule{
		ID: "undecided", Level: finding.Warning,
		Summary: "Patterns so tangled that a proof about them ran past its bound.",
		Doc: "Proofs are exact, but some patterns take work that doubles with each wildcard. ocvet counts its steps " +
			"and stops, at the same point on every machine. It then claims nothing about those rules.",
	},
	Bad: rules(
		"deny shell "+strings.Repeat("*a", 20)+strings.Repeat("?", 24),
		"allow shell *a"+strings.Repeat("?", 24),
	),
	Good: rules("deny shell git push *"),
	Run:  findUndecided,
})

const simplify = "use fewer wildcards"

func findUndecided(p *Pass) {
	for _, dead := range p.deadRules() {
		if dead.how == perhapsCovered {
			p.ReportRule(dead.rule, finding.Finding{
				Message: fmt.Sprintf("it is undecided whether later rules cover %s", dead.rule),
				Advice:  simplify,
			})
		}
	}
}

// reportExhausted runs after all other rules, if they used up the prover's budget.
func reportExhausted(p *Pass) {
	if len(p.written) > 0 {
		p.Report(finding.Finding{
			At:      p.written[0].Layer.Doc.File.Start(),
			Message: "proofs ran past their bound, so some rules of this setup are undecided",
			Advice:  simplify,
		})
	}
}
