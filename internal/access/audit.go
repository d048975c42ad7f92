package access

import (
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// Audit is what each agent can do.
type Audit struct {
	Host     Host         `json:"host"`
	Setup    Origin       `json:"setup"`
	Agents   []AgentAudit `json:"agents"`
	Policies []*Rule      `json:"policies"`
	Warnings []string     `json:"warnings"`
	// Columns are the main actions, and Groups the rules behind the table.
	Columns []Column    `json:"-"`
	Groups  []RuleGroup `json:"-"`
}

// Column is an action, and a plain word for it.
type Column struct{ Verb, Action string }

// AgentAudit is one agent's rules, all of them, in the host's order.
type AgentAudit struct {
	ID     string  `json:"id"`
	Hidden bool    `json:"hidden"`
	Rules  []*Rule `json:"rules"`
	// Cells has one for each column, or none for an agent that only does OpenCode's chores.
	Cells []Cell `json:"-"`
}

// Cell is the effect of an action in general, and how many rules make exceptions.
type Cell struct {
	Effect     policy.Effect
	Exceptions int
}

// RuleGroup is rules that decide something for the same agents. Agents is nil for all.
type RuleGroup struct {
	Agents []string
	Rules  []*Rule
}

// NewAudit lists each agent's rules, or one agent's.
func NewAudit(s *opencode.Setup, agentID string) (*Audit, error) {
	if _, err := agentNamed(s, agentID); err != nil {
		return nil, err
	}
	a := &Audit{
		Host:     HostOf(s),
		Setup:    originOf(s),
		Agents:   []AgentAudit{},
		Policies: []*Rule{},
		Warnings: Caveats(s),
	}
	// Agents share most of their rules.
	shown := map[*opencode.Rule]*Rule{}
	for _, agent := range s.Agents {
		if agentID != "" && agent.ID != agentID {
			continue
		}
		rules := make([]*Rule, len(agent.Rules))
		for i, r := range agent.Rules {
			if shown[r] == nil {
				shown[r] = ruleOf(s, r)
			}
			rules[i] = shown[r]
		}
		a.Agents = append(a.Agents, AgentAudit{ID: agent.ID, Hidden: agent.Hidden, Rules: rules})
	}
	for _, r := range slices.Concat(s.Gates[:]...) {
		a.Policies = append(a.Policies, ruleOf(s, r))
	}
	return a, nil
}
