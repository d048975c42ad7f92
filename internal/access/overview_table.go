package access

import (
	"slices"
	"strings"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/prove/routes"
	"ocvet/internal/source"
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
	resource := t.unnamedResource()
	for _, column := range t.columns {
		t.cells = append(t.cells, Cell{Effect: t.columnEffect(column, resource)})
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

func (t *tableRow) markRoutes(bypasses []routes.Bypass) {
	for c, column := range t.columns {
		inColumn := func(bypass routes.Bypass) bool { return bypass.Request.Action == column.action }
		t.cells[c].Bypassed = slices.ContainsFunc(bypasses, inColumn)
	}
}

// approvedAway reports whether saved approvals answer all that a rule would ask about.
func (t *tableRow) approvedAway(rule *opencode.Rule) bool {
	covers := func(approval *opencode.Rule) bool { return t.prover.Covers(approval.Scope, rule.Reach()) == policy.Yes }
	return rule.Effect == policy.Ask && slices.ContainsFunc(t.setup.Approvals, covers)
}

// unnamedResource returns one that only a catch-all matches. It has a character
// that no pattern names, more often than any has a "?".
func (t *tableRow) unnamedResource() string {
	mostMarks := 0
	for _, rule := range slices.Concat(t.agent.Rules, slices.Concat(t.setup.Gates[:]...)) {
		mostMarks = max(mostMarks, strings.Count(rule.Resource, "?"))
	}
	return strings.Repeat(unnamed, mostMarks+1)
}

// columnEffect is the effect for a resource that no pattern names. An address has a scheme, and either will do.
func (t *tableRow) columnEffect(column Column, resource string) policy.Effect {
	if column.action != "webfetch" {
		return t.generalEffect(policy.Request{Action: column.action, Resource: resource})
	}
	secure := t.generalEffect(policy.Request{Action: column.action, Resource: "https://" + resource})
	plain := t.generalEffect(policy.Request{Action: column.action, Resource: "http://" + resource})
	if plain.Weaker(secure) {
		return plain
	}
	return secure
}

// generalEffect is the effect of a request, or Unknown if a placeholder or an unreadable file may decide it.
func (t *tableRow) generalEffect(request policy.Request) policy.Effect {
	decision := t.prover.Decide(t.agent.Access, request)
	hidesEffect := func(rule *opencode.Rule) bool { return rule.Effect == policy.Unknown && rule.Contains(request) }
	if decision.Gate == policy.NoGate && slices.ContainsFunc(t.agent.Rules[decision.Index+1:], hidesEffect) {
		return policy.Unknown
	}
	decider := t.setup.Decider(t.agent, decision)
	if isDefault := decider != nil && decider.Form == opencode.BuiltIn; isDefault && hasUnreadableConfig(t.setup) {
		return policy.Unknown
	}
	return decision.Effect
}

func hasUnreadableConfig(s *opencode.Setup) bool {
	return slices.ContainsFunc(s.Layers, func(layer *opencode.Layer) bool {
		return layer.IsConfig() && layer.Doc.Err != nil && layer.Doc.Err.Kind == source.Unreadable
	})
}

// note counts a rule in each cell to which it makes an exception, and lists it
// if it matters. It decides the requests of a region.
func (t *tableRow) note(rule *opencode.Rule, decided, asked policy.Region) {
	isException := false
	for c, column := range t.columns {
		isUnsureDefault := t.cells[c].Effect == policy.Unknown && rule.Form == opencode.BuiltIn
		if rule.Effect == t.cells[c].Effect || isUnsureDefault || !rule.Reach().MayOverlap(column.scope) {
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
	_, answer := t.prover.FindAny(region)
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
