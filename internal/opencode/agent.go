package opencode

import (
	"cmp"
	"slices"
	"strconv"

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

// CalledAs returns the name by which another agent calls this one, which is the
// resource of that request.
func (a *Agent) CalledAs() string { return cmp.Or(a.key, a.ID) }

// Subagents returns the agents that another agent can hand work to, if its rules let it.
func (s *Setup) Subagents() []*Agent {
	return slices.DeleteFunc(slices.Clone(s.Agents), func(a *Agent) bool {
		return a.Mode == Primary && !s.Generation.CallsPrimaryAgents
	})
}

// depthOf reads a subagent_depth, which may be absent.
func depthOf(setting *source.Node) int {
	const usual = 1
	if setting == nil {
		return usual
	}
	depth, err := strconv.ParseFloat(setting.Text, 64)
	if err != nil { // a placeholder
		return usual
	}
	return int(min(depth, MaxAgents))
}
