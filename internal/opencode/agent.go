package opencode

import (
	"cmp"
	"slices"

	"ocvet/internal/policy"
	"ocvet/internal/source"
)

// Mode says who may start an agent.
type Mode string

// The modes.
const (
	// Primary is an agent that the user talks to.
	Primary Mode = "primary"
	// Subagent is an agent that other agents hand work to.
	Subagent Mode = "subagent"
	// AllModes is an agent that is both.
	AllModes Mode = "all"
)

var modes = []string{string(Subagent), string(Primary), string(AllModes)}

// IsMode reports whether a text names a mode.
func IsMode(text string) bool { return slices.Contains(modes, text) }

// Agent is an agent with its final rules.
type Agent struct {
	ID      string
	Mode    Mode
	Hidden  bool
	BuiltIn bool
	// At is where a file first declares it, and ModeAt where one sets its mode.
	At, ModeAt source.Span
	// Rules are all its rules in order. Own are those written for it alone.
	Rules, Own []*Rule
	Access     policy.Access
	// key is the name that it is declared under, where V1 lets that differ from its id.
	key string
}

// Internal reports whether OpenCode only ever runs the agent for its own chores.
func (a *Agent) Internal() bool {
	return a.BuiltIn && a.Hidden && a.Mode == Primary && len(a.Own) == 0
}

// CanStart reports whether a session can start with the agent.
func (a *Agent) CanStart() bool { return a.Mode != Subagent && !a.Hidden }

// CalledAs returns the name by which another agent calls this one, which is the
// resource of that request.
func (a *Agent) CalledAs() string { return cmp.Or(a.key, a.ID) }

// LastRule returns the agent's last rule for an action, whatever its pattern, or nil.
func (a *Agent) LastRule(action string) *Rule {
	for _, rule := range slices.Backward(a.Rules) {
		if rule.Scope.Action.Match(action) {
			return rule
		}
	}
	return nil
}

// Offered reports whether the model is given the tool of an action. It is not
// if the last rule for that action denies "*". Policies do not take a tool away.
func (a *Agent) Offered(action string) bool {
	last := a.LastRule(action)
	if last == nil {
		return a.Access.Unmatched != policy.Deny
	}
	return last.Effect != policy.Deny || last.Resource != "*"
}

// AgentOrNone returns the agent with the id or, if there is none, NoAgent.
func (s *Setup) AgentOrNone(id string) *Agent {
	if agent := s.Agent(id); agent != nil {
		return agent
	}
	return s.NoAgent(id)
}

// NoAgent stands for an agent that does not exist, and so may do nothing.
func (s *Setup) NoAgent(id string) *Agent {
	return &Agent{ID: id, Access: policy.Access{Rules: policy.NewList(nil), Gates: s.gates, Unmatched: policy.Deny}}
}

// Ordinary stands for an agent with no rules but the defaults and the top-level ones.
func (s *Setup) Ordinary() *Agent { return s.ordinary }

// Knows reports whether an agent has the id, even one that is switched off.
func (s *Setup) Knows(id string) bool { return s.Agent(id) != nil || s.DisabledAt[id].File != nil }

// AgentIDs returns the ids of the agents.
func (s *Setup) AgentIDs() []string {
	ids := make([]string, len(s.Agents))
	for i, agent := range s.Agents {
		ids[i] = agent.ID
	}
	return ids
}

// Declared returns the agent that is declared under the name, or nil.
func (s *Setup) Declared(name string) *Agent {
	if at := slices.IndexFunc(s.Agents, func(a *Agent) bool { return a.key == name }); at >= 0 {
		return s.Agents[at]
	}
	return s.Agent(name)
}

// Caller returns the agent with the id or, given none, the default one. If
// there is no such agent, it returns the first visible one and false.
func (s *Setup) Caller(id string) (*Agent, bool) {
	id = cmp.Or(id, s.DefaultAgent.Str(), "build")
	if agent := s.Agent(id); agent != nil {
		return agent, true
	}
	if at := slices.IndexFunc(s.Agents, func(a *Agent) bool { return !a.Hidden }); at >= 0 {
		return s.Agents[at], false
	}
	return s.NoAgent(id), false
}
