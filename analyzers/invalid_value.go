package analyzers

import (
	"fmt"
	"slices"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/schema"
	"ocvet/internal/source"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "invalid-value", Level: finding.Error,
		Summary: "A value that OpenCode rejects, or that loads and fails when it is used.",
		Doc: "It is an error if OpenCode rejects the value: V2 ignores the entry that holds it, and V1 refuses to " +
			"start. One bad value in `tui.json` or `cli.json` costs that whole file.\n\n" +
			"It is a warning if the value loads and fails when it is used:\n\n" +
			"- A model without its provider, such as `inherit`, or one that is misspelt, switched off or not listed\n" +
			"- A provider with a mistyped name, or one of your own with no models, no address or a wrong one\n" +
			"- A default agent that is a subagent, a temperature out of range, or `{{args}}` in a command\n" +
			"- A command that needs a shell: a whole line as one word, `~`, `&&` or `NAME=value`\n" +
			"- A theme that is not there, or a key binding such as `ctrl-n` or `cmd+k`\n" +
			"- A plugin with an empty name or one of Claude Code's, or a `shell` with a flag\n" +
			"- An address with no scheme, or a timeout in seconds\n" +
			"- A formatter with no command or no extensions, or an extension with no dot or with two\n\n" +
			"It is a note if a plugin or an unseen file could supply what is missing, or if the entry is switched " +
			"off, as a language server with an empty `command` is.",
	},
	Bad:  config(`{ "mcp": { "docs": { "type": "local", "command": "docs-server --stdio" } } }`),
	Good: config(`{ "mcp": { "docs": { "type": "local", "command": ["docs-server", "--stdio"] } } }`),
	Run:  findInvalidValues,
})

func findInvalidValues(p *Pass) {
	p.reportRejectedValues()
	reportEach(p, brokenCommandFile)
	reportEach(p, func(fact *opencode.IgnoredModel) finding.Finding {
		return p.unlessOnV1(ignoredModel(fact), fact.Model)
	})
	p.checkTerminalValues()
	p.checkDefaultAgent()
	p.checkModels()
	p.checkProviders()
	p.checkServers()
	p.checkShell()
	p.checkFileTools()
	for _, layer := range p.freshLayers {
		p.checkSampling(layer)
		p.checkTemplates(layer)
		p.checkPluginNames(p.ListedPlugins(layer))
	}
}

func (p *Pass) reportRejectedValues() {
	for fact := range opencode.FactsOf[*opencode.RejectedValue](p.Setup) {
		unit := fact.Problem.Unit
		f := rejectedValue(fact)
		if fact.Problem.Kind == schema.MissingKey {
			f.Habit = "no " + fact.Problem.Want.String()
		}
		if isPastedServer(unit) {
			if fact.Problem.Node.Name() != "command" { // one finding says all that must change
				continue
			}
			f.Advice = `write "type": "local", and one "command" list with the program and its arguments`
			f.Habit = "pasted server"
		}
		isOff := unit.Get("enabled").IsFalse() || unit.Get("disabled").IsTrue()
		switch {
		case isOff && len(unit.Items) == 1 && slices.Index(unit.Keys(), "mcp") == 0:
			f.Message += ", so a server of that name in another file still starts"
			f.Advice = "write the whole server here, with the switch in it"
		case isOff:
			f.Level = finding.Note
		}
		if fact.Problem.Want.Tag == opencode.ModelID {
			f = p.unlessOnV1(f, fact.Problem.Node)
			f.Habit = "model without provider"
		}
		p.reportDropped(fact.Details(), f)
	}
}

// unlessOnV1 says what V1 makes of a model that V2 rejects, where nothing shows which of them runs.
func (p *Pass) unlessOnV1(f finding.Finding, model *source.Node) finding.Finding {
	if !p.HasNoSign() || !model.Is(source.String) {
		return f
	}
	if model.Text == "" {
		f.Level = finding.Note
		f.Message += " (V1 accepts it)"
	} else {
		f.Message += " (V1 fails when it is used)"
	}
	return f
}

// isPastedServer reports whether an entry is an MCP server in the form of other tools.
func isPastedServer(entry *source.Node) bool {
	return entry.Get("command").Is(source.String) && slices.Index(entry.Keys(), "mcp") == 0
}

func (p *Pass) checkTerminalValues() {
	p.checkPluginNames(p.TerminalPlugins())
	for _, config := range p.TerminalConfigs() {
		p.checkThemeName(config)
		p.checkKeybinds(config)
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
		Advice:  adviceForModel(fact.Model, nil),
		Detail:  fact.Agent,
		Habit:   "model without provider",
	}
}
