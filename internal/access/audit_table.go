package access

import (
	"slices"
	"strings"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// Column is some actions, and a plain word for them.
type Column struct {
	Verb string
	// action is the one that the column is about, or an example of them.
	action string
	// scope holds all their requests, and region no others.
	scope  *policy.Scope
	region policy.Region
}

// Cell is the effect of a column's actions in general.
type Cell struct {
	Effect policy.Effect
	// Exceptions counts the rules that give some of their requests another effect.
	Exceptions int
	// Bypassed is set if a known route gets around one of their restrictions.
	Bypassed bool
}

// unnamed is a character that no pattern names.
const unnamed = "\uffff"

func columnsOf(generation *opencode.Generation) []Column {
	column := func(verb, action string) Column {
		scope := policy.NewScope(action, "*")
		return Column{Verb: verb, action: action, scope: scope, region: policy.Within(scope)}
	}
	// An MCP tool asks for SERVER_TOOL.
	mcp := column("mcp", "*_*")
	mcp.action = unnamed + "_" + unnamed
	notMCP := generation.NeverAsked()
	for _, action := range slices.Concat(generation.Actions, generation.Retired) {
		notMCP = append(notMCP, policy.NewScope(action, "*"))
	}
	mcp.region = mcp.region.And(policy.Outside(notMCP...))
	return []Column{
		column("run", generation.Shell),
		column("edit", "edit"),
		column("read", "read"),
		column("grep", "grep"),
		column("fetch", "webfetch"),
		column("delegate", generation.Subagent),
		column("load", opencode.SkillAction),
		mcp,
	}
}

// Summarise works out the table, and the rules that decide it.
func (a *Audit) Summarise() {
	a.Columns = columnsOf(a.setup.Generation)
	prover := policy.NewProver()
	users := newRuleUsers()
	for i := range a.Agents {
		audit := &a.Agents[i]
		if audit.internal {
			continue
		}
		row := &tableRow{prover: prover, setup: a.setup, agent: a.setup.Agent(audit.ID), columns: a.Columns}
		row.fill()
		row.markRoutes(audit.Routes)
		audit.Cells = row.cells
		users.add(audit.ID, row.deciding)
	}
	a.Groups = users.groups(a.setup)
	if prover.Exhausted() {
		const warning = "proofs ran past their bound, so the table is undecided in places, and dead rules may be listed"
		a.Warnings = append(a.Warnings, warning)
	}
}

// tableRow is one agent's row of the table.
type tableRow struct {
	prover  *policy.Prover
	setup   *opencode.Setup
	agent   *opencode.Agent
	columns []Column

	cells []Cell
	// deciding are the rules that decide some request, in order, but for
	// built-in ones that the cells already show.
	deciding []*opencode.Rule
}

func (t *tableRow) fill() {
	for _, column := range t.columns {
		t.cells = append(t.cells, Cell{Effect: t.generalEffect(column.action)})
	}
	asked := policy.Outside(t.setup.Generation.NeverAsked()...)
	for i, rule := range t.agent.Rules {
		if !slices.Contains(t.setup.Generation.Closing, rule) && !t.gated(rule) && !t.approvedAway(rule) {
			t.note(rule, t.agent.Access.Rules.DecidedBy(i), asked)
		}
	}
	for g, gate := range t.agent.Access.Gates {
		for i, entry := range gate.Rules {
			if entry.Effect == policy.Deny {
				t.note(t.setup.Gates[g][i], gate.DecidedBy(i), asked)
			}
		}
	}
	for _, approval := range t.setup.Approvals {
		t.countApproval(approval)
	}
}

// countApproval counts a saved approval in each cell that asks in general.
func (t *tableRow) countApproval(approval *opencode.Rule) {
	for c, column := range t.columns {
		if t.cells[c].Effect == policy.Ask && t.mayDecide(approval, column.region.And(policy.Within(approval.Scope))) {
			t.cells[c].Exceptions++
		}
	}
}

func (t *tableRow) markRoutes(bypasses []Bypass) {
	for c, column := range t.columns {
		inColumn := func(bypass Bypass) bool { return bypass.Request.Action == column.action }
		t.cells[c].Bypassed = slices.ContainsFunc(bypasses, inColumn)
	}
}

// approvedAway reports whether saved approvals answer all that a rule would ask about.
func (t *tableRow) approvedAway(rule *opencode.Rule) bool {
	covers := func(approval *opencode.Rule) bool { return t.prover.Covers(approval.Scope, rule.Reach()) == policy.Yes }
	return rule.Effect == policy.Ask && slices.ContainsFunc(t.setup.Approvals, covers)
}

// generalEffect is the effect of a request that only a catch-all matches. Its
// resource has a character that no pattern names, more often than any has a "?".
func (t *tableRow) generalEffect(action string) policy.Effect {
	mostMarks := 0
	for _, rule := range slices.Concat(t.agent.Rules, slices.Concat(t.setup.Gates[:]...)) {
		mostMarks = max(mostMarks, strings.Count(rule.Resource, "?"))
	}
	request := policy.Request{Action: action, Resource: strings.Repeat(unnamed, mostMarks+1)}
	decision := t.prover.Decide(t.agent.Access, request)
	hidesEffect := func(rule *opencode.Rule) bool { return rule.Effect == policy.Unknown && rule.Contains(request) }
	if decision.Gate == policy.NoGate && slices.ContainsFunc(t.agent.Rules[decision.Index+1:], hidesEffect) {
		return policy.Unknown
	}
	return decision.Effect
}

// note counts a rule in each cell to which it makes an exception, and lists it
// if it matters. It decides the requests of a region.
func (t *tableRow) note(rule *opencode.Rule, decided, asked policy.Region) {
	isException := false
	for c, column := range t.columns {
		if rule.Effect == t.cells[c].Effect || !rule.Reach().MayOverlap(column.scope) {
			continue
		}
		if t.mayDecide(rule, decided.And(column.region)) {
			t.cells[c].Exceptions++
			isException = true
		}
	}
	if isException || rule.Form != opencode.BuiltIn && t.mayDecide(rule, decided.And(asked)) {
		t.deciding = append(t.deciding, rule)
	}
}

func (t *tableRow) mayDecide(rule *opencode.Rule, region policy.Region) bool {
	_, answer := t.prover.Find(region)
	return answer != policy.No || rule.Unknown
}

// gated reports whether policies deny all that a rule would let through.
func (t *tableRow) gated(rule *opencode.Rule) bool {
	hasPolicies := func(gate *policy.List) bool { return len(gate.Rules) > 0 }
	if rule.Effect == policy.Deny || !slices.ContainsFunc(t.agent.Access.Gates, hasPolicies) {
		return false
	}
	onlyGates := policy.Access{Rules: policy.NewList(nil), Gates: t.agent.Access.Gates, Unmatched: policy.Allow}
	_, answer := t.prover.Violates(onlyGates, rule.Reach(), []policy.Effect{policy.Deny})
	return answer == policy.No
}
