package opencode

import (
	"cmp"
	"slices"

	"ocvet/internal/policy"
	"ocvet/internal/source"
)

// assembly is the agents and rules that some layers add up to. Setups that differ
// only in files with neither share one, so it never changes once it is finished.
type assembly struct {
	// Top holds the top-level rules of all files, in the order that they apply.
	Top    []*Rule
	Agents []*Agent
	// DisabledAt holds where a file switched an agent off, by its id.
	DisabledAt map[string]source.Span
	// DefaultAgent is the value of default_agent, or nil.
	DefaultAgent *source.Node
	Gates        Gates
	// Overwritten are the V1 rules that a later file's key replaced.
	Overwritten []*Rule

	generation *Generation
	layers     []*Layer
	facts      []Fact
	// plainRules are those of an agent that has none of its own, built in or written.
	plainRules []*Rule
	gates      []*policy.List
	ordinary   *Agent
	host       *Agent
}

// assembledSettings are the settings that go into an assembly, beside rules and agents.
var assembledSettings = []string{"default_agent", "enabled_providers", "disabled_providers", "reference", "references"}

// shapesAccess reports whether a layer has any part in an assembly.
func (l *Layer) shapesAccess() bool {
	hasKeys := len(l.permission) > 0 // even an empty one keeps its place on V1
	hasRules := len(l.Rules) > 0 || len(l.policies[useGate]) > 0
	isSet := func(key string) bool { return l.Setting(key) != nil }
	return hasKeys || hasRules || len(l.Declarations) > 0 || len(l.PluginSwitches()) > 0 ||
		slices.ContainsFunc(assembledSettings, isSet)
}

func (s *Setup) assemble(layers []*Layer) *assembly {
	a := &assembly{generation: s.Generation, layers: layers, DisabledAt: map[string]source.Span{}}
	a.DefaultAgent = lastSetting(layers, "default_agent")
	s.Generation.assemble(a, s)
	s.loader.letterCase.applyToBuiltIns(a.plainRules)
	for _, agent := range a.Agents {
		s.loader.letterCase.applyToBuiltIns(agent.Rules)
	}
	a.giveAccess(s.loader)
	return a
}

// Agent returns the agent with the id, or nil.
func (a *assembly) Agent(id string) *Agent {
	if at := slices.IndexFunc(a.Agents, func(agent *Agent) bool { return agent.ID == id }); at >= 0 {
		return a.Agents[at]
	}
	return nil
}

// apply adds or updates the agent of a declaration, but for its rules. It
// returns nil if there is then no such agent.
func (a *assembly) apply(d *Declaration) *Agent {
	if d.disabled.IsTrue() {
		a.Agents = slices.DeleteFunc(a.Agents, func(agent *Agent) bool { return agent.ID == d.ID })
		a.DisabledAt[d.ID] = d.disabled.Extent()
		return nil
	}
	agent := a.Agent(d.ID)
	if agent == nil {
		agent = a.newAgent(d)
	}
	if agent != nil {
		agent.takeSettings(d)
	}
	return agent
}

// newAgent adds an agent, unless there are too many to hold all their rules.
func (a *assembly) newAgent(d *Declaration) *Agent {
	limit := min(maxAgents, maxHeldRules/(len(a.Top)+1))
	if len(a.Agents) < limit {
		agent := &Agent{ID: d.ID, Mode: a.generation.newAgentMode}
		a.Agents = append(a.Agents, agent)
		return agent
	}
	alreadyNoted := slices.ContainsFunc(a.facts, func(fact Fact) bool {
		_, is := fact.(*TooManyAgents)
		return is
	})
	if !alreadyNoted {
		a.facts = append(a.facts, &TooManyAgents{Location: Location{At: d.at}, Limit: limit})
	}
	return nil
}

func (a *Agent) takeSettings(d *Declaration) {
	a.At = cmp.Or(a.At, d.at)
	if d.hidden != nil {
		a.Hidden = d.hidden.IsTrue()
	}
	switch {
	case d.AsMode:
		a.setMode(Primary, d.at)
	case d.mode != nil && d.mode.Unknown: // it may be any, and this is the widest
		a.setMode(AllModes, d.mode.Extent())
	case d.mode != nil:
		a.setMode(Mode(d.mode.Text), d.mode.Extent())
	}
}

func (a *Agent) setMode(mode Mode, at source.Span) {
	a.Mode = mode
	a.ModeAt = at
}

// giveAccess makes the lists that decide. Agents with the same rules share one.
func (a *assembly) giveAccess(loader *Loader) {
	none := policy.NewList(nil)
	a.gates = []*policy.List{toolGate: ListOf(a.Gates[toolGate]), skillGate: ListOf(a.Gates[skillGate]), useGate: none}
	a.host = &Agent{Rules: []*Rule{}, Access: policy.Access{
		Rules:     none,
		Gates:     []*policy.List{toolGate: none, skillGate: none, useGate: ListOf(a.Gates[useGate])},
		Unmatched: policy.Allow,
	}}
	var plain []*Agent // those with no rules of their own
	for _, agent := range a.Agents {
		twin := slices.IndexFunc(plain, func(other *Agent) bool { return slices.Equal(other.Rules, agent.Rules) })
		if twin >= 0 {
			agent.Rules = plain[twin].Rules
			agent.Access = plain[twin].Access
			continue
		}
		agent.Access = a.accessOf(loader, agent.Rules)
		if len(agent.Own) == 0 {
			plain = append(plain, agent)
		}
	}
	a.ordinary = a.Agent("build")
	if a.ordinary == nil || len(a.ordinary.Own) > 0 {
		a.ordinary = &Agent{Rules: a.plainRules, Access: a.accessOf(loader, a.plainRules)}
	}
}

func (a *assembly) accessOf(loader *Loader, rules []*Rule) policy.Access {
	return policy.Access{Rules: loader.sharedListOf(rules), Gates: a.gates, Unmatched: policy.Ask}
}
