package access

import (
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/prove/routes"
)

// Overview is an audit for a person to read: a row for each agent, and the rest grouped by what one would change.
type Overview struct {
	Host     Host
	Setup    Origin
	Warnings []string
	Columns  []Column
	Agents   []AgentRow
	Openings []*Opening
	// UnjudgedCommands and UnjudgedServers are what some agent may use unasked,
	// and of which ocvet does not know what it can do.
	UnjudgedCommands, UnjudgedServers []string
	SavedApprovals                    []*Rule
	// Groups are the rules behind the rows.
	Groups []RuleGroup

	setup *opencode.Setup
}

// AgentRow is what one agent can do, at a glance.
type AgentRow struct {
	ID     string
	Hidden bool
	Powers []Ability
	// Cells has one for each column.
	Cells     []Cell
	Delegates []Delegation
}

const tableUndecided = "proofs ran past their bound, so the table is undecided in places, and dead rules may be listed"

// NewOverview sums up each agent that matters, or the one with the id.
func NewOverview(s *opencode.Setup, agentID string) (*Overview, error) {
	a, err := newAuditor(s, agentID)
	if err != nil {
		return nil, err
	}
	o := &Overview{
		Host:           HostOf(a.setup),
		Setup:          originOf(a.setup),
		Warnings:       Caveats(a.setup),
		Columns:        columnsOf(a.setup.Generation),
		SavedApprovals: a.rules(a.setup.Approvals),
		setup:          a.setup,
	}
	agents := slices.DeleteFunc(a.agents(), func(agent *opencode.Agent) bool { return !a.matters(agent) })
	o.addRows(a, agents)
	o.addUnjudged(a, agents)
	return o, nil
}

// addRows takes one agent at a time, since the routes of all of them can be millions.
func (o *Overview) addRows(a auditor, agents []*opencode.Agent) {
	prover := policy.NewProver()
	users := newRuleUsers()
	openings := newOpenings(a)
	for _, agent := range agents {
		powers := a.powers(agent)
		bypasses := a.search.Bypasses(agent)
		row := &tableRow{prover: prover, setup: a.setup, agent: agent, columns: o.Columns}
		row.fill()
		row.markRoutes(bypasses)
		o.Agents = append(o.Agents, AgentRow{
			ID:        agent.ID,
			Hidden:    agent.Hidden,
			Powers:    powers,
			Cells:     row.cells,
			Delegates: a.delegates(agent),
		})
		users.add(agent.ID, a.rules(row.deciding))
		openings.add(agent.ID, bypasses)
	}
	o.Groups = users.groups()
	o.Openings = openings.sorted()
	if prover.Exhausted() {
		o.Warnings = append(o.Warnings, tableUndecided)
	}
}

func (o *Overview) addUnjudged(a auditor, agents []*opencode.Agent) {
	seen := map[string]bool{}
	for _, agent := range agents {
		for _, rule := range a.search.NotJudged(agent) {
			if !seen[rule.Resource] {
				seen[rule.Resource] = true
				o.UnjudgedCommands = append(o.UnjudgedCommands, rule.Resource)
			}
		}
		o.UnjudgedServers = append(o.UnjudgedServers, a.search.UnjudgedServers(agent)...)
	}
	slices.Sort(o.UnjudgedServers)
	o.UnjudgedServers = slices.Compact(o.UnjudgedServers)
}

// Inventory lists what the setup runs whatever the rules say. It reads the folder of every skill.
func (o *Overview) Inventory() []InventoryEntry { return inventoryOf(o.setup) }

// Means says in a few words how the agent has a power: by a tool, a program or
// another agent. It returns "" if no way is known.
func (a AgentRow) Means(power routes.Power) string {
	at := slices.IndexFunc(a.Powers, func(ability Ability) bool { return ability.Power == power })
	if at < 0 {
		return ""
	}
	route := a.Powers[at].Route
	step := route.Steps[len(route.Steps)-1]
	switch route.Kind {
	case routes.Subagent:
		return "agent " + route.Steps[0].Resource
	case routes.Redirect:
		return "a redirect"
	case routes.Shell, routes.ProjectCode:
		if route.Rule != nil && route.Rule.Resource != "*" {
			return route.Rule.Resource
		}
	}
	return step.Action + " tool"
}
