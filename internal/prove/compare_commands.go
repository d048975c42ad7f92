package prove

import (
	"cmp"
	"maps"
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/source"
)

// compareCommandAgents records what a command may do, if it now runs with another agent.
// One that names none is taken to run with the agent that a session starts with.
func (c *comparison) compareCommandAgents() {
	before := commandAgents(c.before)
	after := commandAgents(c.after)
	for _, name := range slices.Sorted(maps.Keys(after)) {
		was, existed := before[name]
		now := after[name]
		at := editedValue(was, now)
		switch {
		case !existed || at.File == nil:
		case isUnseen(was) || isUnseen(now):
			c.Doubts = append(c.Doubts, Doubt{Kind: DoubtCommandAgent, At: at})
		default:
			pair := c.agentsNamed(commandAgentID(c.before, was), commandAgentID(c.after, now))
			c.compareStandIn(pair, Blame{Cause: CauseCommandAgent, At: at, Command: name})
		}
	}
}

// commandAgents returns the agent setting of each command, which may be nil.
func commandAgents(s *opencode.Setup) map[string]*source.Node {
	agents := map[string]*source.Node{}
	for _, layer := range s.Layers {
		for _, command := range layer.Commands() {
			agent := layer.Kept(command.Entry.Get("agent"))
			if s.Generation == opencode.V1 { // it merges the commands of one name
				agent = cmp.Or(agent, agents[command.Name])
			}
			agents[command.Name] = agent
		}
	}
	return agents
}

func commandAgentID(s *opencode.Setup, setting *source.Node) string {
	if agent := s.Declared(setting.Str()); agent != nil {
		return agent.ID
	}
	return startingID(s)
}
