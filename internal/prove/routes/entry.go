package routes

import (
	"iter"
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

// inForce yields an agent's rules for an action, from the last that matches everything, and then its approvals.
func (s *Search) inForce(agent *opencode.Agent, action string) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		yieldFrom := func(rules []policy.Rule, first, gate int) bool {
			for i := first; i < len(rules); i++ {
				if !isAbout(rules[i], action) {
					continue
				}
				decision := policy.Decision{Effect: rules[i].Effect, Gate: gate, Index: i}
				if !yield(entry{Decision: decision, pattern: rules[i].Resource, rule: s.setup.Decider(agent, decision)}) {
					return false
				}
			}
			return true
		}
		rules := agent.Access.Rules.Rules
		if yieldFrom(rules, lastCatchAll(rules, action), policy.NoGate) && agent.Access.Approvals != nil {
			yieldFrom(agent.Access.Approvals.Rules, 0, policy.Approved)
		}
	}
}

func isAbout(rule policy.Rule, action string) bool {
	return rule.Effect != policy.Unknown && rule.Action.Match(action)
}

// lastCatchAll returns the index of the last rule that matches every request of an action, or else 0.
func lastCatchAll(rules []policy.Rule, action string) int {
	for i, rule := range slices.Backward(rules) {
		if isAbout(rule, action) && isCatchAll(rule.Resource.String()) {
			return i
		}
	}
	return 0
}

// allowsFor returns those of the entries in force that allow.
func (s *Search) allowsFor(agent *opencode.Agent, action string) []entry {
	var allows []entry
	for e := range s.inForce(agent, action) {
		if e.Effect == policy.Allow {
			allows = append(allows, e)
		}
	}
	return allows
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
