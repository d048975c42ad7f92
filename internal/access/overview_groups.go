package access

import (
	"cmp"
	"slices"
	"strings"
)

// RuleGroup is rules that decide something for the same agents. Agents is nil for all.
type RuleGroup struct {
	Agents []string
	Rules  []*Rule
}

// ruleUsers records for which agents each rule decides something.
type ruleUsers struct {
	rules      []*Rule
	agents     map[*Rule][]string
	agentCount int
}

func newRuleUsers() *ruleUsers { return &ruleUsers{agents: map[*Rule][]string{}} }

func (u *ruleUsers) add(agentID string, rules []*Rule) {
	u.agentCount++
	for _, rule := range rules {
		if u.agents[rule] == nil {
			u.rules = append(u.rules, rule)
		}
		u.agents[rule] = append(u.agents[rule], agentID)
	}
}

// groups puts together the rules that have the same agents, the most agents first.
func (u *ruleUsers) groups() []RuleGroup {
	var groups []RuleGroup
	places := map[string]int{}
	for _, rule := range u.rules {
		agents := u.agents[rule]
		if len(agents) == u.agentCount && u.agentCount > 1 {
			agents = nil
		}
		key := strings.Join(agents, "\x00")
		if _, known := places[key]; !known {
			places[key] = len(groups)
			groups = append(groups, RuleGroup{Agents: agents})
		}
		group := &groups[places[key]]
		group.Rules = append(group.Rules, rule)
	}
	size := func(group RuleGroup) int { return cmp.Or(len(group.Agents), u.agentCount) }
	slices.SortStableFunc(groups, func(a, b RuleGroup) int { return size(b) - size(a) })
	return groups
}
