package access

import (
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/prove/routes"
)

// Audit is all that each agent can do, and what the setup runs whatever the rules say.
// It is for programs, and Overview is for people.
type Audit struct {
	Host           Host             `json:"host"`
	Setup          Origin           `json:"setup"`
	Agents         []AgentAudit     `json:"agents"`
	Policies       []*Rule          `json:"policies"`
	SavedApprovals []*Rule          `json:"savedApprovals"`
	Inventory      []InventoryEntry `json:"inventory"`
	Warnings       []string         `json:"warnings"`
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
	a, err := newAuditor(s, agentID)
	if err != nil {
		return nil, err
	}
	audit := &Audit{
		Host:           HostOf(a.setup),
		Setup:          originOf(a.setup),
		Agents:         []AgentAudit{},
		Policies:       a.rules(slices.Concat(a.setup.Gates[:]...)),
		SavedApprovals: a.rules(a.setup.Approvals),
		Inventory:      inventoryOf(a.setup),
		Warnings:       Caveats(a.setup),
	}
	for _, agent := range a.agents() {
		audit.Agents = append(audit.Agents, a.audit(agent))
	}
	return audit, nil
}

func (a auditor) audit(agent *opencode.Agent) AgentAudit {
	audit := AgentAudit{
		ID:        agent.ID,
		Mode:      agent.Mode,
		Hidden:    agent.Hidden,
		Rules:     a.rules(agent.Rules),
		Powers:    []Ability{},
		Routes:    []Bypass{},
		Delegates: []Delegation{},
		NotJudged: NotJudged{Rules: []*Rule{}, Servers: []string{}},
	}
	if !a.matters(agent) {
		return audit
	}
	audit.Powers = a.powers(agent)
	for _, bypass := range a.search.Bypasses(agent) {
		for _, route := range bypass.Routes {
			audit.Routes = append(audit.Routes, a.bypass(bypass, route))
		}
	}
	audit.Delegates = a.delegates(agent)
	audit.NotJudged.Rules = a.rules(a.search.NotJudged(agent))
	audit.NotJudged.Servers = append(audit.NotJudged.Servers, a.search.UnjudgedServers(agent)...)
	return audit
}

// auditor answers for the agents of one setup, or for the one that was asked for.
type auditor struct {
	presenter
	search   *routes.Search
	askedFor string
}

func newAuditor(s *opencode.Setup, agentID string) (auditor, error) {
	s = s.Approved()
	_, err := agentNamed(s, agentID)
	return auditor{presenter: newPresenter(s), search: routes.NewFinder().In(s), askedFor: agentID}, err
}

func (a auditor) agents() []*opencode.Agent {
	return slices.DeleteFunc(slices.Clone(a.setup.Agents), func(agent *opencode.Agent) bool {
		return a.askedFor != "" && agent.ID != a.askedFor
	})
}

// matters is false for an agent that only does OpenCode's chores, unless it was asked for.
func (a auditor) matters(agent *opencode.Agent) bool {
	return !agent.Internal() || agent.ID == a.askedFor
}

func (a auditor) powers(agent *opencode.Agent) []Ability {
	powers := []Ability{}
	for _, ability := range a.search.Powers(agent) {
		powers = append(powers, Ability{Power: ability.Power, Route: a.route(ability.Route)})
	}
	return powers
}

func (a auditor) delegates(agent *opencode.Agent) []Delegation {
	delegates := []Delegation{}
	for _, delegation := range a.search.Delegates(agent) {
		delegates = append(delegates, Delegation{Agent: delegation.To.ID, Effect: delegation.Effect})
	}
	return delegates
}

func (a auditor) bypass(found routes.Bypass, route routes.Route) Bypass {
	return Bypass{Route: a.route(route), Restriction: a.rule(found.Rule), Request: found.Request}
}
