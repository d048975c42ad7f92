package ruleedit

import (
	"fmt"
	"slices"

	"ocvet/internal/access"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/words"
)

// Override is a rule that still beats a new one.
type Override struct {
	Rule string `json:"rule"`
	access.Place
	// Agents are those that it wins for.
	Agents []string `json:"agents"`
	// Expected is set if it is narrower, or stricter where the two overlap. If
	// not, it wins only because its file or its agent's rules come later.
	Expected bool `json:"expected"`
}

// overrides finds each rule and policy that gives a request of the new rule another effect.
func (d done) overrides() []Override {
	s := d.site.setup()
	agents := []*opencode.Agent{d.site.subject()}
	if d.site.agent == "" {
		agents = slices.DeleteFunc(slices.Clone(s.Agents), (*opencode.Agent).Internal)
	}
	overrides := []Override{}
	places := map[*opencode.Rule]int{}
	for _, agent := range agents {
		for _, r := range d.winners(s, agent) {
			if _, known := places[r]; !known {
				places[r] = len(overrides)
				o := Override{Rule: d.name(r), Place: placeOf(s, r), Expected: d.expects(r)}
				overrides = append(overrides, o)
			}
			overrides[places[r]].Agents = append(overrides[places[r]].Agents, agent.ID)
		}
	}
	return overrides
}

func (d done) winners(s *opencode.Setup, agent *opencode.Agent) []*opencode.Rule {
	winners := slices.DeleteFunc(d.live(agent.Rules), func(r *opencode.Rule) bool {
		return r.Effect == d.Effect || !r.Unknown && !d.finds(decidedBy(agent, r))
	})
	for _, approval := range d.approvals {
		if d.Effect == policy.Ask && d.overlaps(approval) {
			winners = append(winners, approval)
		}
	}
	for gate, list := range agent.Access.Gates {
		for i, r := range s.Gates[gate] {
			if r.Effect == policy.Deny && d.Effect != policy.Deny && d.finds(list.DecidedBy(i)) {
				winners = append(winners, r)
			}
		}
	}
	return winners
}

// name gives a rule in words, with its agent if the new rule is not that agent's too.
func (d done) name(r *opencode.Rule) string {
	if r.Form == opencode.Saved {
		return "the saved approval to " + r.String()
	}
	if r.Agent == "" || r.Agent == d.site.agent {
		return r.String()
	}
	return fmt.Sprintf("%s of agent %s", r, r.Agent)
}

// expects reports whether a person who writes the new rule would expect another to beat it.
func (d done) expects(r *opencode.Rule) bool {
	switch r.Form {
	case opencode.Policy, opencode.Saved:
		return false
	case opencode.BuiltIn:
		return !d.isUnder(r)
	default:
		return d.yieldsTo(r) || d.hasException(r)
	}
}

func (r *Result) warnOfLaterRules() {
	for _, rule := range r.Rules {
		for _, o := range rule.Overrides {
			if !o.Expected {
				r.Warn(fmt.Sprintf("%s (%s) still wins over %s %s %q for %s",
					o.Rule, o.Place, rule.Effect, rule.Action, rule.Resource, words.List(o.Agents)))
			}
		}
	}
}
