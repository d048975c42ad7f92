package access

import (
	"cmp"
	"fmt"

	"ocvet/internal/opencode"
	"ocvet/internal/spelling"
	"ocvet/internal/words"
)

// agentNamed returns the agent with the id or, given none, the default one.
func agentNamed(s *opencode.Setup, id string) (*opencode.Agent, error) {
	agent, found := s.Caller(id)
	if found || id == "" {
		return agent, nil
	}
	if near := spelling.Closest(id, s.AgentIDs()); near != "" {
		return nil, fmt.Errorf("there is no agent %q; did you mean %q?", id, near)
	}
	return nil, fmt.Errorf("there is no agent %q; there are %s", id, words.List(s.AgentIDs()))
}

// AgentName is an agent's id or, for none, the words for OpenCode's own requests.
func AgentName(id string) string { return cmp.Or(id, "OpenCode itself") }
