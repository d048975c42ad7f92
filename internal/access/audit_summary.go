package access

import (
	"cmp"
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// Summarise works out the table, and the rules that decide it.
func (a *Audit) Summarise(s *opencode.Setup) {
	a.Columns = []Column{{"run", s.Generation.Shell}, {"edit", "edit"}, {"read", "read"}, {"fetch", "webfetch"}, {"delegate", s.Generation.Subagent}, {"load", opencode.SkillAction}}
	prover, count := policy.NewProver(), 0
	var order []*opencode.Rule
	users, builtIn := map[*opencode.Rule][]string{}, map[string]*opencode.Rule{}
	for i := range a.Agents {
		agent := s.Agent(a.Agents[i].ID)
		if agent.Internal() && len(a.Agents) > 1 {
			continue
		}
		count++
		var deciding []*opencode.Rule
		a.Agents[i].Cells, deciding = a.summarise(prover, s, agent)
		for _, r := range deciding {
			if r.Form == opencode.BuiltIn { // several agents have their own copy of one
				builtIn[r.String()] = cmp.Or(builtIn[r.String()], r)
				r = builtIn[r.String()]
			}
			if users[r] == nil {
				order = append(order, r)
			}
			users[r] = append(users[r], agent.ID)
		}
	}
	for _, r := range order {
		agents := users[r]
		if len(agents) == count && count > 1 {
			agents = nil
		}
		at := slices.IndexFunc(a.Groups, func(g Group) bool { return slices.Equal(g.Agents, agents) })
		if at < 0 {
			at, a.Groups = len(a.Groups), append(a.Groups, Group{Agents: agents})
		}
		a.Groups[at].Rules = append(a.Groups[at].Rules, ruleOf(s, r))
	}
	slices.SortStableFunc(a.Groups, func(x, y Group) int { return cmp.Or(len(y.Agents), count) - cmp.Or(len(x.Agents), count) })
	if prover.Exhausted() {
		a.Warnings = append(a.Warnings, "proofs ran past their bound, so the table is undecided in places, and dead rules may be listed")
	}
}

// summarise returns an agent's cells, and in order the rules that decide some
// request of it, but for built-in ones that the table already shows.
func (a *Audit) summarise(prover *policy.Prover, s *opencode.Setup, agent *opencode.Agent) ([]Cell, []*opencode.Rule) {
	cells := make([]Cell, len(a.Columns))
	for c, column := range a.Columns {
		// Only a catch-all matches a character that no pattern has.
		cells[c].Effect = prover.Decide(agent.Access, policy.Request{Action: column.Action, Resource: "\uffff"}).Effect
	}
	var deciding []*opencode.Rule
	asked := policy.Outside(s.Generation.NeverAsked()...)
	note := func(r *opencode.Rule, region policy.Region) {
		exception := false
		for c, column := range a.Columns {
			if r.Effect == cells[c].Effect || r.Reach().Action != nil && !r.Reach().Action.Match(column.Action) {
				continue
			}
			if _, answer := prover.Find(region.And(policy.Within(prover.ActionScope(column.Action)))); answer != policy.No || r.Unknown {
				cells[c].Exceptions++
				exception = true
			}
		}
		if !exception && r.Form != opencode.BuiltIn {
			_, answer := prover.Find(region.And(asked))
			exception = answer != policy.No || r.Unknown
		}
		if exception {
			deciding = append(deciding, r)
		}
	}
	for i, r := range agent.Rules {
		if !slices.Contains(s.Generation.Closing, r) && !gated(prover, s, agent, r) {
			note(r, agent.Access.Rules.DecidedBy(i))
		}
	}
	for g, gate := range s.Gates {
		for i, r := range gate {
			if r.Effect == policy.Deny {
				note(r, agent.Access.Gates[g].DecidedBy(i))
			}
		}
	}
	return cells, deciding
}

// gated reports whether policies deny all that a rule would let through.
func gated(prover *policy.Prover, s *opencode.Setup, agent *opencode.Agent, r *opencode.Rule) bool {
	if r.Effect == policy.Deny || len(s.Gates[0])+len(s.Gates[1]) == 0 {
		return false
	}
	onlyGates := policy.Access{Rules: policy.NewList(nil), Gates: agent.Access.Gates, Unmatched: policy.Allow}
	_, answer := prover.Violates(onlyGates, r.Reach(), []policy.Effect{policy.Deny})
	return answer == policy.No
}
