package analyzers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/source"
	"ocvet/internal/spelling"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "unknown-agent", Level: finding.Note,
		Summary: "A rule or key that names an agent which is not there.",
		Doc: "It covers rules for delegating, `default_agent`, the `agent` of a command, and an entry whose name " +
			"is a slip for another agent's, which makes a new agent.\n\n" +
			"It is a note while a plugin, or a file outside the repository, may add the agent. It is a warning if " +
			"nothing can, if a rule or key differs from an agent's name only in case or by a typo, or if a rule lets " +
			"V2 call a primary agent, which it never does. An entry is a warning if it has restrictions, and " +
			"neither a description nor a prompt.",
	},
	Bad:  config(`{ "default_agent": "paln" }`),
	Good: config(`{ "default_agent": "plan" }`),
	Run:  findUnknownAgents,
})

func findUnknownAgents(p *Pass) {
	for _, r := range p.freshRules {
		if r.Action == p.Generation.Subagent && r.Scope.Resource.IsLiteral() {
			p.checkDelegate(r)
		}
	}
	for _, layer := range p.freshLayers {
		for _, name := range layer.AgentNames {
			p.checkAgentToRun(name)
		}
	}
	p.findEntriesForOtherAgents()
}

func (p *Pass) checkDelegate(r *opencode.Rule) {
	agent := p.Declared(r.Resource)
	switch {
	case agent == nil && !p.Knows(r.Resource):
		f := p.unknownAgent(r.Resource, r.At())
		if p.missesAgent(r) || p.losesByTypo(r, p.AgentIDs()) {
			f.Level = finding.Warning
		}
		p.Report(f)
	case agent != nil && r.Effect == policy.Allow && !slices.Contains(p.Subagents(), agent) && p.isSureOfGeneration():
		p.Report(finding.Finding{
			At:      r.At(),
			Level:   finding.Warning,
			Message: fmt.Sprintf("%q is a primary agent, which OpenCode %s does not call", agent.ID, p.Generation),
			Advice:  `give it the mode "subagent" or "all"`,
			Related: finding.Link(cmp.Or(agent.ModeAt, agent.At), "the agent"),
		})
	}
}

// missesAgent reports whether a rule is surely meant for an agent that it does not match. An allow
// counts only if that agent is then stopped.
func (p *Pass) missesAgent(r *opencode.Rule) bool {
	meant := p.surelyMeant(r.Resource)
	if meant == "" {
		return false
	}
	if r.Effect.Restricts() {
		return true
	}
	caller := p.agentOf(r.Agent)
	if caller == nil {
		return false
	}
	effect, _ := p.decide(caller, policy.Request{Action: r.Action, Resource: meant})
	return effect.Restricts()
}

// checkAgentToRun looks at the default agent, or a command's. Nothing runs without it.
func (p *Pass) checkAgentToRun(name *source.Node) {
	if name.Text == "" || p.Declared(name.Text) != nil {
		return
	}
	f := p.unknownAgent(name.Text, name.Span)
	disabled := p.DisabledAt[name.Text]
	// Otherwise a plugin, or a file outside the repository, may add the agent.
	if p.Live() && !p.HasPlugins() || p.surelyMeant(name.Text) != "" || disabled.File != nil {
		f.Level = finding.Warning
	}
	if disabled.File != nil {
		f.Message = fmt.Sprintf("%q names an agent that is switched off", name.Text)
		f.Advice = "name another agent, or switch that one on"
		f.Related = finding.Link(disabled, "this switches it off")
	}
	p.Report(f)
}

// surelyMeant returns the agent whose name differs only in case, or whose file or counterpart in Claude Code has this
// name, or the built-in one that differs by one wrong or swapped letter.
func (p *Pass) surelyMeant(name string) string {
	if name == "general-purpose" {
		name = "general"
	}
	for _, id := range p.AgentIDs() {
		if strings.EqualFold(id, name) {
			return id
		}
	}
	if renamed := p.renamedFrom(name); renamed != "" {
		return renamed
	}
	if meant := spelling.Closest(name, p.builtInAgents()); len(meant) == len(name) {
		return meant
	}
	return ""
}

// renamedFrom returns the agent whose file has this name, and whose frontmatter gives it another.
func (p *Pass) renamedFrom(name string) string {
	for _, layer := range p.Layers {
		if layer.Kind != opencode.AgentFile || layer.ID != name {
			continue
		}
		if given := layer.Doc.Root.Get("name").Str(); p.Declared(given) != nil {
			return given
		}
	}
	return ""
}

func (p *Pass) builtInAgents() []string {
	var ids []string
	for _, agent := range p.Agents {
		if agent.BuiltIn {
			ids = append(ids, agent.ID)
		}
	}
	return ids
}

func (p *Pass) unknownAgent(id string, at source.Span) finding.Finding {
	f := finding.Finding{
		At:      at,
		Message: fmt.Sprintf("%q names no agent that %s", id, p.visible()),
		Advice:  "correct the name, or add the agent",
		Habit:   "not there",
	}
	if meant := cmp.Or(p.surelyMeant(id), spelling.Closest(id, p.AgentIDs())); meant != "" {
		f.Advice = fmt.Sprintf("write %q", meant)
	}
	return f
}
