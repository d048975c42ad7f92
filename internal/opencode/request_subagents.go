package opencode

import (
	"slices"

	"ocvet/internal/policy"
)

// AsCalled returns the agent with the rules that decide when another agent has called it.
func (s *Setup) AsCalled(agent *Agent) *Agent {
	withheld := slices.Clone(s.PrimaryTools())
	namesDelegation := func(rule *Rule) bool { return rule.Action == s.Generation.Subagent }
	// At the usual depth, no subagent can delegate anyway.
	if s.Generation.SubagentsNeedOwnRule && s.SubagentDepth > 1 && !slices.ContainsFunc(agent.Rules, namesDelegation) {
		withheld = append(withheld, s.Generation.Subagent)
	}
	withheld = slices.DeleteFunc(withheld, func(action string) bool { return !agent.Offered(action) })
	if len(withheld) == 0 {
		return agent
	}
	called := *agent
	called.Rules = slices.Clone(agent.Rules)
	for _, action := range withheld {
		called.Rules = append(called.Rules, builtInRule(policy.Deny, action, "*"))
	}
	called.Access.Rules = ListOf(called.Rules).Sharing(s.topList)
	return &called
}

// ToolPolicies returns the policies that deny requests.
func (s *Setup) ToolPolicies() []*Rule { return s.Gates[toolGate] }
