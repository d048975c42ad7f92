package opencode

import (
	"slices"

	"ocvet/internal/policy"
	"ocvet/internal/source"
)

// This file says which agents can be handed work, and under which rules they then run.

// Subagents returns the agents that another agent can hand work to, if its rules let it.
func (s *Setup) Subagents() []*Agent {
	return slices.DeleteFunc(slices.Clone(s.Agents), func(a *Agent) bool {
		return a.Mode == Primary && !s.Generation.CallsPrimaryAgents
	})
}

// PrimaryTools returns the actions that are denied to every subagent.
func (s *Setup) PrimaryTools() []string {
	var actions []string
	for _, action := range s.Generation.primaryTools(s.Layers).Elements() {
		actions = append(actions, action.Text)
	}
	return actions
}

// depthOf reads a subagent_depth, which may be absent.
func depthOf(setting *source.Node) int {
	const usual = 1
	depth, isKnown := setting.Float()
	if !isKnown {
		return usual
	}
	return int(min(depth, maxAgents))
}

// replacedDepth finds a subagent_depth that a later file's experiments take away.
func (s *Setup) replacedDepth() []Fact {
	written := s.LastSetting("experimental", "subagent_depth")
	if written == nil || s.Generation.subagentDepth(s.Layers) != nil {
		return nil
	}
	kept := s.LastSetting("experimental")
	return []Fact{&ReplacedEntry{Drop: dropOf(written, ""), Replaced: written, Kept: kept, Generation: s.Generation}}
}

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
	called.Access.Rules = s.loader.sharedListOf(called.Rules)
	return &called
}
