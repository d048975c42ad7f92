package access

import (
	"cmp"
	"slices"

	"ocvet/internal/opencode"
)

// RuleGroup is rules that decide something for the same agents. Agents is nil for all.
type RuleGroup struct {
	Agents []string
	Rules  []*Rule
}

// ruleUsers records for which agents each rule decides something.
type ruleUsers struct {
	rules      []*opencode.Rule
	agents     map[*opencode.Rule][]string
	agentCount int
	// builtIn holds one copy of each built-in rule, by its text. Several agents have their own.
	builtIn map[string]*opencode.Rule
}

func newRuleUsers() *ruleUsers {
	return &ruleUsers{agents: map[*opencode.Rule][]string{}, builtIn: map[string]*opencode.Rule{}}
}

func (u *ruleUsers) add(agentID string, rules []*opencode.Rule) {
	u.agentCount++
	for _, rule := range rules {
		if rule.Form == opencode.BuiltIn {
			text := rule.String()
			u.builtIn[text] = cmp.Or(u.builtIn[text], rule)
			rule = u.builtIn[text]
		}
		if u.agents[rule] == nil {
			u.rules = append(u.rules, rule)
		}
		u.agents[rule] = append(u.agents[rule], agentID)
	}
}

// groups puts together the rules that have the same agents, the most agents first.
func (u *ruleUsers) groups(s *opencode.Setup) []RuleGroup {
	var groups []RuleGroup
	for _, rule := range u.rules {
		agents := u.agents[rule]
		if len(agents) == u.agentCount && u.agentCount > 1 {
			agents = nil
		}
		at := slices.IndexFunc(groups, func(group RuleGroup) bool { return slices.Equal(group.Agents, agents) })
		if at < 0 {
			at = len(groups)
			groups = append(groups, RuleGroup{Agents: agents})
		}
		groups[at].Rules = append(groups[at].Rules, ruleOf(s, rule))
	}
	size := func(group RuleGroup) int { return cmp.Or(len(group.Agents), u.agentCount) }
	slices.SortStableFunc(groups, func(a, b RuleGroup) int { return size(b) - size(a) })
	return groups
}
