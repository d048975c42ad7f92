package analyzers

import (
	"fmt"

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
	Run:  findInvalidValues,
})

func findInvalidValues(p *Pass) {
	reportEach(p, rejectedValue)
	reportEach(p, brokenCommandFile)
	reportEach(p, ignoredModel)
}

func rejectedValue(fact *opencode.RejectedValue) finding.Finding {
	unit := fact.Problem.Unit
	if unit.Parent == nil {
		return misfit(&fact.Misfit, "drops this file")
	}
	return misfit(&fact.Misfit, "ignores "+unit.Path())
}

func brokenCommandFile(fact *opencode.BrokenCommandFile) finding.Finding {
	f := syntaxError(fmt.Sprintf("OpenCode cannot read the frontmatter of command %q: ", fact.Command), fact.Err)
	f.Fix = nil // a command that starts to load can run shell lines
	return f
}

func ignoredModel(fact *opencode.IgnoredModel) finding.Finding {
	return finding.Finding{
		Message: fmt.Sprintf(`OpenCode V2 ignores the model of agent %q: it must be "provider/model"`, fact.Agent),
		Advice:  addProvider,
		Detail:  fact.Agent,
	}
}
