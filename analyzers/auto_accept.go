package analyzers

import (
	"slices"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "auto-accept", Level: finding.Warning, Security: true,
		Summary: "A terminal setting that answers every prompt with yes.",
		Doc: "With `\"session\": {\"permissions\": \"autoaccept\"}` in `cli.json`, V2's terminal accepts every " +
			"request that would ask, the reading of `.env` files too. Denies still hold. It is a note if no rule " +
			"of yours asks.",
	},
	Bad:  rules("ask shell git push *").with("cli.json", `{ "session": { "permissions": "autoaccept" } }`),
	Good: rules("ask shell git push *").with("cli.json", `{ "session": { "permissions": "prompt" } }`),
	Run:  findAutoAccept,
})

func findAutoAccept(p *Pass) {
	for fact := range opencode.FactsOf[*opencode.AutoAccept](p.Setup) {
		f := autoAccept(fact)
		ask := slices.IndexFunc(p.written, func(r *opencode.Rule) bool { return r.Effect == policy.Ask })
		if ask < 0 {
			f.Level = finding.Note
		} else {
			f.Related = finding.Link(p.written[ask].At(), "one rule that asks in vain")
		}
		p.Report(f)
	}
}

func autoAccept(fact *opencode.AutoAccept) finding.Finding {
	return finding.Finding{
		At:      fact.At,
		Message: "the terminal answers every prompt itself, so all that asks is allowed",
		Advice:  `write "prompt", or deny what must not happen`,
	}
}
