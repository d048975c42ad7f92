package analyzers

import (
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/source"
	"ocvet/internal/spelling"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "unknown-agent", Level: finding.Note,
		Summary: "A rule or key that names an agent which is not there.",
		Doc: "It covers rules for delegating, `default_agent`, the `agent` of a command, and an entry whose name " +
			"is a slip for a built-in agent's, which makes a new agent. It is a warning if a restriction has an " +
			"agent's name in the wrong case.",
	},
	Bad:  config(`{ "default_agent": "paln" }`),
	Good: config(`{ "default_agent": "plan" }`),
	Run:  findUnknownAgents,
})

func findUnknownAgents(p *Pass) {
	for _, r := range p.written {
		if r.Action != p.Generation.Subagent || !r.Scope.Resource.IsLiteral() || p.Knows(r.Resource) {
			continue
		}
		f := p.unknownAgent(r.Resource, r.At())
		inOtherCase := func(id string) bool { return strings.EqualFold(id, r.Resource) }
		if r.Effect.Restricts() && slices.ContainsFunc(p.AgentIDs(), inOtherCase) {
			f.Level = finding.Warning
		}
		p.Report(f)
	}
	for _, layer := range p.Layers {
		for _, name := range layer.AgentNames {
			if !p.Knows(name.Text) {
				p.Report(p.unknownAgent(name.Text, name.Span))
			}
		}
	}
	p.findSlipsForBuiltInAgents()
}

func (p *Pass) unknownAgent(id string, at source.Span) finding.Finding {
	f := finding.Finding{
		At:      at,
		Message: fmt.Sprintf("%q names no agent that %s", id, p.visible()),
		Advice:  "correct the name, or add the agent",
	}
	if meant := spelling.Closest(id, p.AgentIDs()); meant != "" {
		f.Advice = fmt.Sprintf("write %q", meant)
	}
	return f
}

func (p *Pass) findSlipsForBuiltInAgents() {
	var builtIn []string
	for _, agent := range p.Agents {
		if agent.BuiltIn {
			builtIn = append(builtIn, agent.ID)
		}
	}
	for _, agent := range p.Agents {
		if agent.BuiltIn {
			continue
		}
		if meant := spelling.Closest(agent.ID, builtIn); meant != "" {
			p.Report(finding.Finding{
				At:      agent.At,
				Message: fmt.Sprintf("%q is a new agent, and changes nothing for the built-in %q", agent.ID, meant),
				Advice:  fmt.Sprintf("if you meant that one, write %q", meant),
			})
		}
	}
}
