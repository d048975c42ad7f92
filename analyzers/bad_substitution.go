package analyzers

import (
	"ocvet/internal/finding"
	"ocvet/internal/opencode"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "bad-substitution", Level: finding.Warning,
		Summary: "A placeholder or path that leads nowhere, or a variable that OpenCode does not expand.",
		Doc: "OpenCode fills in only `{env:NAME}` and `{file:PATH}`. It passes `$NAME` and `${NAME}` on as text. V2 reads a " +
			"missing file as empty, and V1 refuses to start.\n\n" +
			"In the repo view a missing file is only a note, since it may be there once installed. So is a usual " +
			"project file, such as `CONTRIBUTING.md`, among the global instructions.",
	},
	Bad:  config(`{ "provider": { "openai": { "options": { "apiKey": "${OPENAI_API_KEY}" } } } }`),
	Good: config(`{ "provider": { "openai": { "options": { "apiKey": "{env:OPENAI_API_KEY}" } } } }`),
	Run:  reportDrops(opencode.BadSubstitution, nil),
})
