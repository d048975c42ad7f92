package analyzers

import (
	"ocvet/internal/finding"
	"ocvet/internal/opencode"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "duplicate-key", Level: finding.Warning, Security: true,
		Summary: "A key written twice in one object, of which only the last counts.",
		Doc: "The last value wins and takes the place of the first. It is an error if a restriction is lost. " +
			"A repeat that has the same value is a note, and `--fix` removes it.",
	},
	Bad: config(`{
  "permissions": [{ "action": "shell", "resource": "git push *", "effect": "deny" }],
  "permissions": [{ "action": "webfetch", "resource": "*", "effect": "ask" }]
}`),
	Good: rules("deny shell git push *", "ask webfetch *"),
	Run:  findDuplicateKeys,
})

func findDuplicateKeys(p *Pass) { reportEach(p, duplicateKey) }

func duplicateKey(fact *opencode.DuplicateKey) finding.Finding {
	f := finding.Finding{
		Message: label(fact.Later) +
			" is written twice, and OpenCode keeps only the last value, in the place of the first",
		Advice:  "merge the two",
		Related: finding.Link(fact.Earlier.Head(), "first written here"),
		Detail:  keyPath(fact.Later),
	}
	if !fact.Earlier.Equal(fact.Later) {
		return f
	}
	f.Level = finding.Note
	f.Advice = "remove this one"
	f.Fix = repair(f.Advice, fact.Doc.Remove(fact.Later))
	if f.Fix != nil {
		f.Fix.Ground = finding.Neutral
		f.Fix.Safe = true
	}
	return f
}
