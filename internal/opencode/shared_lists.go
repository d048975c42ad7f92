package opencode

import "ocvet/internal/policy"

// shortestShared is how long a stretch of rules must be for an index to be worth sharing.
const shortestShared = 16

// stretchKey identifies some rules of one file that follow each other.
type stretchKey struct {
	first, last *Rule
	length      int
}

// sharedListOf is ListOf for an agent. All agents and setups that have a stretch of one file's rules share its index.
func (l *Loader) sharedListOf(rules []*Rule) *policy.List {
	var stretches []policy.Stretch
	for start := 0; start < len(rules); {
		stretch := firstStretch(rules[start:])
		// Built-in rules have no layer, and are made anew for each setup.
		if len(stretch) >= shortestShared && stretch[0].Layer != nil {
			key := stretchKey{first: stretch[0], last: stretch[len(stretch)-1], length: len(stretch)}
			list := remembered(l, key, func(stretchKey) *policy.List { return ListOf(stretch) })
			stretches = append(stretches, policy.Stretch{Start: start, List: list})
		}
		start += len(stretch)
	}
	return policy.NewSharingList(policyRules(rules), stretches)
}

// firstStretch returns the rules at the start that one file gives to one agent, or to all.
func firstStretch(rules []*Rule) []*Rule {
	for i, rule := range rules {
		if rule.Layer != rules[0].Layer || rule.Agent != rules[0].Agent {
			return rules[:i]
		}
	}
	return rules
}
