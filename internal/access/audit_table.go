package access

import (
	"slices"
	"strings"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// Summarise works out the table, and the rules that decide it.
func (a *Audit) Summarise(s *opencode.Setup) {
	a.Columns = []Column{
		{Verb: "run", Action: s.Generation.Shell},
		{Verb: "edit", Action: "edit"},
		{Verb: "read", Action: "read"},
		{Verb: "fetch", Action: "webfetch"},
		{Verb: "delegate", Action: s.Generation.Subagent},
		{Verb: "load", Action: opencode.SkillAction},
	}
	prover := policy.NewProver()
	users := newRuleUsers()
	for i := range a.Agents {
		agent := s.Agent(a.Agents[i].ID)
		if agent.Internal() && len(a.Agents) > 1 {
			continue
		}
		row := &tableRow{prover: prover, setup: s, agent: agent, columns: a.Columns}
		row.fill()
		a.Agents[i].Cells = row.cells
		users.add(agent.ID, row.deciding)
	}
	a.Groups = users.groups(s)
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
		t.cells = append(t.cells, Cell{Effect: t.generalEffect(column.Action)})
	}
	asked := policy.Outside(t.setup.Generation.NeverAsked()...)
	for i, rule := range t.agent.Rules {
		if !slices.Contains(t.setup.Generation.Closing, rule) && !t.gated(rule) {
			t.note(rule, t.agent.Access.Rules.DecidedBy(i), asked)
		}
	}
	for g, gate := range t.setup.Gates {
		for i, rule := range gate {
			if rule.Effect == policy.Deny {
				t.note(rule, t.agent.Access.Gates[g].DecidedBy(i), asked)
			}
		}
	}
}

// generalEffect is the effect of a request that only a catch-all matches. Its
// resource has a character that no pattern names, more often than any has a "?".
func (t *tableRow) generalEffect(action string) policy.Effect {
	mostMarks := 0
	for _, rule := range slices.Concat(t.agent.Rules, slices.Concat(t.setup.Gates[:]...)) {
		mostMarks = max(mostMarks, strings.Count(rule.Resource, "?"))
	}
	request := policy.Request{Action: action, Resource: strings.Repeat("\uffff", mostMarks+1)}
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
	actions := rule.Reach().Action
	for c, column := range t.columns {
		if rule.Effect == t.cells[c].Effect || actions != nil && !actions.Match(column.Action) {
			continue
		}
		if t.mayDecide(rule, decided.And(policy.Within(t.prover.ActionScope(column.Action)))) {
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
