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
	hint := cmp.Or(spelling.Offer(id, s.AgentIDs()), "; there are "+words.List(s.AgentIDs()))
	return nil, fmt.Errorf("there is no agent %q%s", id, hint)
}

// AgentName is an agent's id or, for none, the words for OpenCode's own requests.
func AgentName(id string) string { return cmp.Or(id, "OpenCode itself") }
