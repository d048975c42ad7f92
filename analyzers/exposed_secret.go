package analyzers

import (
	"ocvet/internal/finding"
	"ocvet/internal/opencode"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "exposed-secret", Level: finding.Error, Security: true,
		Summary: "A key or token that git would commit.",
		Doc: "It finds tokens of well-known forms, random-looking values under names such as `apiKey`, and passwords in " +
			"URLs. It also reports OpenCode's own `service.json` and `auth.json`, and backups of the config. No output " +
			"shows the value.",
	},
	Bad:  config(`{ "provider": { "openai": { "options": { "apiKey": "a1b2c3d4e5f6a7b8c9d0" } } } }`),
	Good: config(`{ "provider": { "openai": { "options": { "apiKey": "{env:OPENAI_API_KEY}" } } } }`),
	Run:  reportDrops(opencode.Exposed, nil),
})
