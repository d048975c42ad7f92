package analyzers

import (
	"ocvet/internal/finding"
	"ocvet/internal/opencode"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "ignored-key", Level: finding.Warning, Security: true,
		Summary: "A key that OpenCode ignores: misspelt, misplaced, or in the wrong shape or dialect.",
		Doc: "`permissions` takes a list and `permission` an object. Under `agents` only the first counts, and under `agent` " +
			"only the second. Frontmatter counts only at the very start of a file.\n\n" +
			"It is an error if a restriction is lost, and a note if the key does no harm.",
	},
	Bad:  config(`{ "permissions": { "bash": { "git push *": "deny" } } }`),
	Good: rules("deny shell git push *"),
	Run:  reportDrops(opencode.IgnoredKey, errorIfLost),
})
