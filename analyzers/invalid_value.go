package analyzers

import (
	"ocvet/internal/finding"
	"ocvet/internal/opencode"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "invalid-value", Level: finding.Error,
		Summary: "A value that OpenCode rejects, in an MCP server, command, provider or other setting.",
		Doc:     "V2 ignores the entry that holds the value, and V1 refuses to start.",
	},
	Bad:  config(`{ "mcp": { "docs": { "type": "local", "command": "docs-server --stdio" } } }`),
	Good: config(`{ "mcp": { "docs": { "type": "local", "command": ["docs-server", "--stdio"] } } }`),
	Run:  reportDrops(opencode.InvalidValue, nil),
})
