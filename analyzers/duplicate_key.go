package analyzers

import (
	"ocvet/internal/finding"
	"ocvet/internal/opencode"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "duplicate-key", Level: finding.Warning, Security: true,
		Summary: "A key written twice in one object, of which only the last counts.",
		Doc: "The last value wins and takes the place of the first. It is an error if a restriction is lost. `--fix` removes " +
			"a repeat that has the same value.",
	},
	Bad: config(`{
  "permissions": [{ "action": "shell", "resource": "git push *", "effect": "deny" }],
  "permissions": [{ "action": "webfetch", "resource": "*", "effect": "ask" }]
}`),
	Good: rules("deny shell git push *", "ask webfetch *"),
	Run:  reportDrops(opencode.DuplicateKey, errorIfLost),
})
