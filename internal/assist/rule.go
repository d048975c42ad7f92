package assist

import (
	"slices"

	"ocvet/internal/access"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/prove/routes"
	"ocvet/internal/source"
)

// RuleAccount is what one rule does, in all the setups that load it.
type RuleAccount struct {
	// Rule is the rule as OpenCode reads it.
	Rule string
	// Agents are those for which it decides some request.
	Agents []string
	// Undecided is set if a proof ran past its bound, so that more may be true.
	Undecided bool
	// Overrides and OverriddenBy hold only rules that give another effect.
	Overrides, OverriddenBy []*Rival
	// Opens are what an allow lets an agent do, and Bypasses the routes that it opens or that lead around it.
	Opens    []routes.Ability
	Bypasses []routes.Bypass
	// Restricts is set for an ask or a deny.
	Restricts bool
}

// Rival is a rule that matches some request of another, and the agents for which one of the two decides it.
type Rival struct {
	Rule   string
	Place  access.Place
	Agents []string
}

// mostSetups bounds the projects in which a global rule is followed.
const mostSetups = 50

// accountant works out the account of one rule.
type accountant struct {
	*RuleAccount
	prover          *policy.Prover
	finder          *routes.Finder
	beaten, beating *rivals
}

// ruleAccount returns nil if the cursor is not on a rule.
func (c *Cursor) ruleAccount() *RuleAccount {
	a := accountant{prover: policy.NewProver(), finder: routes.NewFinder(), beaten: newRivals(), beating: newRivals()}
	setups := c.setups()
	for _, setup := range setups[:min(len(setups), mostSetups)] {
		rules := c.layerIn(setup).Rules
		at := slices.IndexFunc(rules, func(r *opencode.Rule) bool { return c.isIn(r.At()) })
		if at < 0 {
			continue
		}
		rule := rules[at]
		if a.RuleAccount == nil {
			a.RuleAccount = &RuleAccount{Rule: rule.String(), Restricts: rule.Effect.Restricts()}
		}
		for _, agent := range setup.Agents {
			if !agent.Internal() {
				a.addAgent(setup, agent, rule)
			}
		}
	}
	if a.RuleAccount != nil {
		a.Overrides = a.beaten.found
		a.OverriddenBy = a.beating.found
	}
	return a.RuleAccount
}

// entry is a rule or a policy of one agent, and the requests that it decides.
type entry struct {
	*opencode.Rule
	decides policy.Region
}

// entriesOf lists an agent's rules and then the policies that deny, so that of two the later wins.
func entriesOf(setup *opencode.Setup, agent *opencode.Agent) []entry {
	var policies []entry
	var denied []*policy.Scope
	for g, gate := range agent.Access.Gates {
		for i, r := range setup.Gates[g] {
			if r.Effect == policy.Deny {
				policies = append(policies, entry{Rule: r, decides: gate.DecidedBy(i)})
			}
		}
		// Where a policy makes an exception to another, the rules still have a say.
		if !slices.ContainsFunc(setup.Gates[g], func(r *opencode.Rule) bool { return r.Effect != policy.Deny }) {
			for _, r := range setup.Gates[g] {
				denied = append(denied, r.Scope)
			}
		}
	}
	reachesRules := policy.Outside(slices.Concat(denied, setup.Generation.NeverAsked())...)
	var rules []entry
	for i, r := range agent.Rules {
		rules = append(rules, entry{Rule: r, decides: agent.Access.Rules.DecidedBy(i).And(reachesRules)})
	}
	return append(rules, policies...)
}

func (a accountant) addAgent(setup *opencode.Setup, agent *opencode.Agent, rule *opencode.Rule) {
	entries := entriesOf(setup, agent)
	own := slices.IndexFunc(entries, func(e entry) bool { return e.Rule == rule })
	if own < 0 {
		return
	}
	decides := a.holdsRequest(entries[own].decides)
	for i, other := range slices.Backward(entries) {
		if other.Effect == rule.Effect || !other.MayOverlap(rule.Scope) {
			continue
		}
		if i < own && decides && a.holdsRequest(entries[own].decides.And(policy.Within(other.Scope))) {
			a.beaten.add(setup, other.Rule, agent.ID)
		}
		if i > own && a.holdsRequest(other.decides.And(policy.Within(rule.Scope))) {
			a.beating.add(setup, other.Rule, agent.ID)
		}
	}
	if decides {
		a.Agents = withOnce(a.Agents, agent.ID)
		a.addRoutes(a.finder.In(setup), agent, rule)
	}
}

func (a accountant) holdsRequest(region policy.Region) bool {
	_, answer := a.prover.Find(region)
	a.Undecided = a.Undecided || answer == policy.Undecided
	return answer == policy.Yes
}

func (a accountant) addRoutes(search *routes.Search, agent *opencode.Agent, rule *opencode.Rule) {
	if rule.Effect == policy.Allow {
		for _, ability := range search.Opens(agent, rule) {
			if !slices.ContainsFunc(a.Opens, func(known routes.Ability) bool { return known.Power == ability.Power }) {
				a.Opens = append(a.Opens, ability)
			}
		}
	}
	for _, bypass := range search.Bypasses(agent) {
		if bypass.Rule != rule {
			isOthers := func(route routes.Route) bool { return route.Rule != rule }
			bypass.Routes = slices.DeleteFunc(slices.Clone(bypass.Routes), isOthers)
		}
		isKnown := slices.ContainsFunc(a.Bypasses, func(known routes.Bypass) bool {
			return known.Rule.String() == bypass.Rule.String()
		})
		if len(bypass.Routes) > 0 && !isKnown {
			a.Bypasses = append(a.Bypasses, bypass)
		}
	}
}

// rivals collects the rules on one side of another, each once.
type rivals struct {
	found   []*Rival
	byPlace map[rivalKey]*Rival
}

// rivalKey is the same for one rule in all setups. A built-in rule has no place.
type rivalKey struct {
	at     source.Span
	scope  policy.Key
	effect policy.Effect
}

func newRivals() *rivals { return &rivals{byPlace: map[rivalKey]*Rival{}} }

func (r *rivals) add(setup *opencode.Setup, rule *opencode.Rule, agent string) {
	key := rivalKey{at: rule.At(), scope: rule.Key(), effect: rule.Effect}
	rival := r.byPlace[key]
	if rival == nil {
		rival = &Rival{Rule: rule.String(), Place: access.PlaceOf(setup, rule.At())}
		r.byPlace[key] = rival
		r.found = append(r.found, rival)
	}
	rival.Agents = withOnce(rival.Agents, agent)
}

func withOnce(ids []string, id string) []string {
	if slices.Contains(ids, id) {
		return ids
	}
	return append(ids, id)
}
