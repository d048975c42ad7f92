package analyzers

import (
	"fmt"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/lazy"
	"ocvet/internal/opencode"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "dropped-agent", Level: finding.Error, Security: true,
		Summary: "An agent's entry or file that OpenCode throws away, with its rules.",
		Doc: "One bad field, or frontmatter that is not valid YAML, takes all that is written there for the agent " +
			"with it. A built-in agent then runs without your rules, and your own agent does not exist. " +
			"It is a note for a file or a folder named `template`, unless a restriction is lost.",
	},
	Bad: Example{}.with("agents/plan.md", `---
permission:
  bash:
    *: deny
---`),
	Good: Example{}.with("agents/plan.md", `---
permission:
  bash:
    "*": deny
---`),
	Run: findDroppedAgents,
})

func findDroppedAgents(p *Pass) {
	reportEach(p, func(fact *opencode.RejectedAgent) finding.Finding {
		if fact.Problem.Want.Tag == opencode.ModelID {
			return p.unlessOnV1(rejectedAgent(fact), fact.Problem.Node)
		}
		f := rejectedAgent(fact)
		if p.HasNoSign() && fact.Problem.Node.Name() == "permissions" {
			f.Message += ` (V1 loads the agent, but takes rules only from "permission")`
		}
		return f
	})
	for fact := range opencode.FactsOf[*opencode.BrokenAgentFile](p.Setup) {
		if p.isBuiltFirst(fact) {
			p.Report(finding.Finding{
				At:      fact.Err.At,
				Level:   finding.Note,
				Message: "unless a script fills in this line, OpenCode " + dropsAgent(fact.Agent) + p.loss(fact.Details()),
				Advice:  "check the installed file with --live",
				Habit:   "filled in",
			})
		} else {
			p.reportDropped(fact.Details(), brokenAgentFile(fact))
		}
	}
}

func rejectedAgent(fact *opencode.RejectedAgent) finding.Finding {
	f := misfit(&fact.Misfit, dropsAgent(fact.Agent))
	f.Habit = fact.Problem.Node.Name() + f.Advice
	return f
}

var namesTemplate = lazy.Regexp(`(?i)(^|/)_?templates?(/|$)|agent[-_]template$`)

var onlyPlaceholder = lazy.Regexp(`^\s*(\{\{.*\}\}|\{%.*%\})\s*$`)

// isBuiltFirst reports whether a file breaks at a line for a script to fill in, and lies where OpenCode does not look.
func (p *Pass) isBuiltFirst(fact *opencode.BrokenAgentFile) bool {
	at := fact.Err.At
	layer := p.LayerOf(at.File)
	isInPlace := p.Live() || layer == nil || strings.TrimPrefix(layer.Dir.Name, ".") == "opencode" ||
		layer.Dir.Real == p.Tree().Root
	return !isInPlace && onlyPlaceholder().MatchString(at.File.LineAt(at.Start).Source())
}

func brokenAgentFile(fact *opencode.BrokenAgentFile) finding.Finding {
	f := syntaxError("OpenCode "+dropsAgent(fact.Agent)+": ", fact.Err)
	f.Habit = fact.Err.Cause
	if namesTemplate().MatchString(fact.Agent) { // a form for new agents is not meant to load
		f.Level = finding.Note
	}
	return f
}

func dropsAgent(id string) string {
	return fmt.Sprintf("drops all that is written here for agent %q", id)
}
