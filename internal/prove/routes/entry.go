package routes

import (
	"slices"
	"strings"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// entry is a rule, or a saved approval, as it counts for one action.
type entry struct {
	policy.Decision
	pattern *policy.Pattern
	rule    *opencode.Rule
}

// inForce returns an agent's rules for an action, from the last that matches everything, and then its approvals.
func (s *Search) inForce(agent *opencode.Agent, action string) []entry {
	var entries []entry
	add := func(gate, index int, rule policy.Rule) {
		decision := policy.Decision{Effect: rule.Effect, Gate: gate, Index: index}
		entries = append(entries, entry{Decision: decision, pattern: rule.Resource, rule: s.setup.Decider(agent, decision)})
	}
	for i, rule := range slices.Backward(agent.Access.Rules.Rules) {
		if rule.Effect == policy.Unknown || !rule.Action.Match(action) {
			continue
		}
		add(policy.NoGate, i, rule)
		if isCatchAll(rule.Resource.String()) {
			break
		}
	}
	slices.Reverse(entries)
	if agent.Access.Approvals == nil {
		return entries
	}
	for i, approval := range agent.Access.Approvals.Rules {
		if approval.Action.Match(action) {
			add(policy.Approved, i, approval)
		}
	}
	return entries
}

// allowsFor returns those of the entries in force that allow.
func (s *Search) allowsFor(agent *opencode.Agent, action string) []entry {
	return slices.DeleteFunc(s.inForce(agent, action), func(e entry) bool { return e.Effect != policy.Allow })
}

func isCatchAll(pattern string) bool {
	pattern = strings.TrimSuffix(pattern, " *")
	return pattern != "" && strings.Trim(pattern, "*") == ""
}

// verdict is what becomes of the requests of one tool call.
type verdict struct {
	allowed bool
	// decision is that of the strictest request or, if all are allowed, of the last.
	decision policy.Decision
}

func decideAll(access policy.Access, requests []policy.Request) verdict {
	decision := policy.Decision{Effect: policy.Allow, Gate: policy.NoGate, Index: policy.NoRule}
	for _, request := range requests {
		if next := access.Decide(request); !next.Effect.Weaker(decision.Effect) {
			decision = next
		}
	}
	return verdict{allowed: decision.Effect == policy.Allow, decision: decision}
}
