package analyzers

import (
	"fmt"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "invalid-value", Level: finding.Error,
		Summary: "A value that OpenCode rejects, or that loads and fails when it is used.",
		Doc: "It is an error if OpenCode rejects the value: V2 ignores the entry that holds it, and V1 refuses to " +
			"start. One bad value in `tui.json` or `cli.json` costs that whole file.\n\n" +
			"It is a warning if the value loads and fails when it is used: a model without its provider, such as " +
			"`inherit`, or of a provider that is switched off; a provider of your own with no models; a default " +
			"agent that is a subagent; a whole command line as one word; an address with no scheme; a timeout in " +
			"seconds; a file extension with no dot, or with two. Where a plugin could supply what is missing, it " +
			"is a note.",
	},
	Bad:  config(`{ "mcp": { "docs": { "type": "local", "command": "docs-server --stdio" } } }`),
	Good: config(`{ "mcp": { "docs": { "type": "local", "command": ["docs-server", "--stdio"] } } }`),
	Run:  findInvalidValues,
})

func findInvalidValues(p *Pass) {
	reportEach(p, rejectedValue)
	reportEach(p, brokenCommandFile)
	reportEach(p, ignoredModel)
	p.checkTerminalValues()
	p.checkDefaultAgent()
	p.checkModels()
	p.checkServers()
	for _, layer := range p.freshLayers {
		p.checkFileTools(layer)
	}
}

func (p *Pass) checkTerminalValues() {
	for _, config := range p.TerminalConfigs() {
		for _, problem := range config.Problems {
			if problem.Rejects() {
				f := whyUnfit(problem)
				f.At = problem.Node.Span
				f.Message = fmt.Sprintf("OpenCode ignores all of %s: %s", config.Name, f.Message)
				f.Fix = nil // the guard knows only the files that decide access
				p.Report(f)
			}
		}
	}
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
		Advice:  adviceForModel(fact.Model),
		Detail:  fact.Agent,
		Habit:   "model without provider",
	}
}
