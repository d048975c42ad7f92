package migrate

import (
	"slices"

	"ocvet/internal/opencode"
)

// baseline returns the V1 list that an agent must go on deciding like. It is
// V1's own, unless some files are V2's already. V1 cannot read their rules, so
// they are put back where V1 would have merged them.
func (c *carrier) baseline(agent *opencode.Agent) []*opencode.Rule {
	rules := c.RulesOf(agent)
	if !c.stage.mixed() {
		return rules
	}
	var own []*opencode.Rule
	if asIs := c.stage.asIs.Agent(agent.CalledAs()); asIs != nil && agent != c.V1.Ordinary() {
		own = asIs.Own
	}
	// A list is the built-in rules, the top-level ones, the agent's own, and those that close it.
	closing := len(agent.Rules)
	if isToolOutputRule(agent.Rules[closing-1]) {
		closing--
	}
	opening := closing - len(agent.Own) - len(c.V1.Top)
	return slices.Concat(rules[:opening], c.mergeByKey(c.stage.asIs.Top, c.V1.Top), c.mergeByKey(own, agent.Own),
		rules[closing:])
}

func isToolOutputRule(rule *opencode.Rule) bool {
	return rule.Form == opencode.BuiltIn && rule.Action == opencode.OutsideAction
}

// mergeByKey lays V1 rules over the listed ones of migrated files, as V1 would
// if those were still keys: a rule takes the place of one with its patterns, or
// else follows the last one with its action.
func (c *carrier) mergeByKey(asIs, later []*opencode.Rule) []*opencode.Rule {
	var merged []*opencode.Rule
	for _, rule := range asIs {
		if rule.Form == opencode.Listed && c.stage.isMigrated(rule.Layer) {
			action := opencode.V1.Action(rule.Scope.Action.String())
			merged = append(merged, c.Reworded(rule, action, rule.Scope.Resource.String()))
		}
	}
	for _, rule := range later {
		merged = mergeRule(merged, rule)
	}
	return merged
}

func mergeRule(merged []*opencode.Rule, rule *opencode.Rule) []*opencode.Rule {
	// A bare effect replaces all the patterns of its action.
	isReplaced := func(other *opencode.Rule) bool {
		sameKey := other.Key() == rule.Key() || rule.ResourceNode == nil && other.Action == rule.Action
		return other.Form == opencode.Listed && sameKey
	}
	if at := slices.IndexFunc(merged, isReplaced); at >= 0 {
		merged[at] = rule
		return slices.DeleteFunc(merged, isReplaced)
	}
	for at, other := range slices.Backward(merged) {
		if other.Action == rule.Action {
			return slices.Insert(merged, at+1, rule)
		}
	}
	return append(merged, rule)
}
