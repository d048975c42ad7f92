package analyzers

import (
	"fmt"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/source"
	"ocvet/internal/spelling"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "unknown-agent", Level: finding.Note,
		Summary: "A rule or key that names an agent which is not there.",
		Doc: "It covers rules for delegating, `default_agent`, the `agent` of a command, and an entry whose name is a slip " +
			"for a built-in agent's, which makes a new agent. It is a warning if a restriction has an agent's name in the wrong case.",
	},
	Bad:  config(`{ "default_agent": "paln" }`),
	Good: config(`{ "default_agent": "plan" }`),
	Run:  findUnknownAgents,
})

func findUnknownAgents(p *Pass) {
	var builtIn []string
	for _, agent := range p.Agents {
		if agent.BuiltIn {
			builtIn = append(builtIn, agent.ID)
		}
	}
	check := func(id string, at source.Span, restricts bool) {
		if p.Knows(id) {
			return
		}
		f := finding.Finding{At: at, Message: fmt.Sprintf("%q names no agent that %s", id, p.visible()), Advice: "correct the name, or add the agent"}
		if meant := spelling.Closest(id, p.AgentIDs()); meant != "" {
			if f.Advice = fmt.Sprintf("write %q", meant); restricts && strings.EqualFold(id, meant) {
				f.Level = finding.Warning
			}
		}
		p.Report(f)
	}
	for _, r := range p.written {
		if r.Action == p.Generation.Subagent && r.Scope.Resource.IsLiteral() {
			check(r.Resource, r.At(), r.Effect.Restricts())
		}
	}
	for _, layer := range p.Layers {
		for _, name := range layer.AgentNames {
			check(name.Text, name.Span, false)
		}
	}
	for _, agent := range p.Agents {
		if meant := spelling.Closest(agent.ID, builtIn); meant != "" && !agent.BuiltIn {
			p.Report(finding.Finding{
				At: agent.At, Message: fmt.Sprintf("%q is a new agent, and changes nothing for the built-in %q", agent.ID, meant),
				Advice: fmt.Sprintf("if you meant that one, write %q", meant),
			})
		}
	}
}
