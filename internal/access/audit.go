package access

import (
	"slices"

	"ocvet/internal/inventory"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/prove/routes"
)

// Audit is what each agent can do, and what the setup runs whatever the rules say.
type Audit struct {
	Host           Host             `json:"host"`
	Setup          Origin           `json:"setup"`
	Agents         []AgentAudit     `json:"agents"`
	Policies       []*Rule          `json:"policies"`
	SavedApprovals []*Rule          `json:"savedApprovals"`
	Inventory      []InventoryEntry `json:"inventory"`
	Warnings       []string         `json:"warnings"`

	// Columns are the main actions, and Groups the rules behind the table. Summarise fills both.
	Columns []Column    `json:"-"`
	Groups  []RuleGroup `json:"-"`

	setup *opencode.Setup
}

// AgentAudit is what one agent can do.
type AgentAudit struct {
	ID     string        `json:"id"`
	Mode   opencode.Mode `json:"mode"`
	Hidden bool          `json:"hidden"`
	// Rules are all its rules, in the host's order.
	Rules []*Rule `json:"rules"`
	// Powers are the things that matter most which it can do with no prompt.
	Powers    []Ability    `json:"powers"`
	Routes    []Bypass     `json:"routes"`
	Delegates []Delegation `json:"delegates"`
	NotJudged NotJudged    `json:"notJudged"`

	// Cells has one for each column, once the audit is summarised.
	Cells []Cell `json:"-"`
	// internal is set if it only does OpenCode's chores, and was not asked for by name.
	internal bool
}

// Ability is a power, and the plainest way to use it.
type Ability struct {
	Power routes.Power `json:"power"`
	Route Route        `json:"route"`
}

// Bypass is a route around a restriction.
type Bypass struct {
	Route
	// Restriction is the ask or the deny, and Request one that it stops.
	Restriction *Rule          `json:"restriction"`
	Request     policy.Request `json:"request"`
}

// Delegation is an agent that can be handed work, with or without a prompt.
type Delegation struct {
	Agent  string        `json:"agent"`
	Effect policy.Effect `json:"effect"`
}

// NotJudged is what an agent may use unasked, and of which ocvet does not know what it can do.
type NotJudged struct {
	// Rules allow programs that the catalogue lacks.
	Rules   []*Rule  `json:"rules"`
	Servers []string `json:"servers"`
}

// NewAudit audits each agent, or the one with the id.
func NewAudit(s *opencode.Setup, agentID string) (*Audit, error) {
	s = s.Approved()
	if _, err := agentNamed(s, agentID); err != nil {
		return nil, err
	}
	a := &Audit{
		Host:           HostOf(s),
		Setup:          originOf(s),
		Agents:         []AgentAudit{},
		Policies:       rulesOf(s, slices.Concat(s.Gates[:]...)),
		SavedApprovals: rulesOf(s, s.Approvals),
		Inventory:      []InventoryEntry{},
		Warnings:       Caveats(s),
		setup:          s,
	}
	auditor := agentAuditor{setup: s, search: routes.NewFinder().In(s), shown: map[*opencode.Rule]*Rule{}}
	for _, agent := range s.Agents {
		if agentID == "" || agent.ID == agentID {
			a.Agents = append(a.Agents, auditor.audit(agent, agentID))
		}
	}
	for _, entry := range inventory.Of(s) {
		a.Inventory = append(a.Inventory, inventoryEntryOf(s, entry))
	}
	return a, nil
}

// Visible returns the agents that a person cares about.
func (a *Audit) Visible() []AgentAudit {
	return slices.DeleteFunc(slices.Clone(a.Agents), func(agent AgentAudit) bool { return agent.internal })
}

// agentAuditor audits the agents of one setup.
type agentAuditor struct {
	setup  *opencode.Setup
	search *routes.Search
	// shown holds each rule once, since agents share most of them.
	shown map[*opencode.Rule]*Rule
}

func (a agentAuditor) audit(agent *opencode.Agent, askedFor string) AgentAudit {
	audit := AgentAudit{
		ID:        agent.ID,
		Mode:      agent.Mode,
		Hidden:    agent.Hidden,
		Rules:     make([]*Rule, len(agent.Rules)),
		Powers:    []Ability{},
		Routes:    []Bypass{},
		Delegates: []Delegation{},
		NotJudged: NotJudged{Rules: []*Rule{}, Servers: []string{}},
		internal:  agent.Internal() && agent.ID != askedFor,
	}
	for i, rule := range agent.Rules {
		audit.Rules[i] = a.rule(rule)
	}
	if !audit.internal {
		a.addRoutes(&audit, agent)
	}
	return audit
}

func (a agentAuditor) rule(rule *opencode.Rule) *Rule {
	if a.shown[rule] == nil {
		a.shown[rule] = ruleOf(a.setup, rule)
	}
	return a.shown[rule]
}

func (a agentAuditor) addRoutes(audit *AgentAudit, agent *opencode.Agent) {
	for _, ability := range a.search.Powers(agent) {
		audit.Powers = append(audit.Powers, Ability{Power: ability.Power, Route: routeOf(a.setup, ability.Route)})
	}
	for _, bypass := range a.search.Bypasses(agent) {
		for _, route := range bypass.Routes {
			shown := Bypass{Route: routeOf(a.setup, route), Restriction: a.rule(bypass.Rule), Request: bypass.Request}
			audit.Routes = append(audit.Routes, shown)
		}
	}
	for _, delegation := range a.search.Delegates(agent) {
		audit.Delegates = append(audit.Delegates, Delegation{Agent: delegation.To.ID, Effect: delegation.Effect})
	}
	audit.NotJudged.Rules = rulesOf(a.setup, a.search.NotJudged(agent))
	audit.NotJudged.Servers = append(audit.NotJudged.Servers, a.search.UnjudgedServers(agent)...)
}
