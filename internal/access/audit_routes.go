package access

import (
	"cmp"
	"slices"
	"strings"

	"ocvet/internal/prove/routes"
)

// Means says in a few words how the agent has a power: by a tool, a program or
// another agent. It returns "" if no way is known.
func (a AgentAudit) Means(power routes.Power) string {
	at := slices.IndexFunc(a.Powers, func(ability Ability) bool { return ability.Power == power })
	if at < 0 {
		return ""
	}
	route := a.Powers[at].Route
	step := route.Steps[len(route.Steps)-1]
	switch route.Kind {
	case routes.Subagent:
		return "agent " + route.Steps[0].Resource
	case routes.Redirect:
		return "a redirect"
	case routes.Shell, routes.ProjectCode:
		if route.Rule != nil && route.Rule.Resource != "*" {
			return route.Rule.Resource
		}
	}
	return step.Action + " tool"
}

// Opening is one rule, and the restrictions that it opens routes of one kind around.
type Opening struct {
	// Bypass is the example to show.
	Bypass
	// Others counts the restrictions beside the example's.
	Others int
	Agents []string

	restrictions map[string]bool
}

// Openings groups the routes of all agents by what a person would change. Those
// around a written restriction come first.
func (a *Audit) Openings() []*Opening {
	var ordered []*Opening
	openings := map[string]*Opening{}
	for _, agent := range a.Visible() {
		for _, bypass := range agent.Routes {
			rule, place := bypass.Opener()
			key := strings.Join([]string{string(bypass.Kind), rule, place}, "\x00")
			if openings[key] == nil {
				openings[key] = &Opening{Bypass: bypass, restrictions: map[string]bool{}}
				ordered = append(ordered, openings[key])
			}
			openings[key].add(agent.ID, bypass)
		}
	}
	slices.SortStableFunc(ordered, func(x, y *Opening) int {
		byKind := slices.Index(routes.Kinds, x.Kind) - slices.Index(routes.Kinds, y.Kind)
		return cmp.Or(x.remoteness()-y.remoteness(), byKind, y.Others-x.Others)
	})
	return ordered
}

// Example is the steps of one of its routes.
func (o *Opening) Example() string { return o.String() }

func (o *Opening) add(agentID string, bypass Bypass) {
	if bypass.remoteness() < o.remoteness() {
		o.Bypass = bypass
	}
	o.Agents = appendNew(o.Agents, agentID)
	o.restrictions[bypass.Restriction.String()] = true
	o.Others = len(o.restrictions) - 1
}

// remoteness is lowest for a route around a restriction that the user wrote.
func (b Bypass) remoteness() int {
	if b.Restriction.File == nil {
		return 1
	}
	return 0
}

// Unjudged returns the patterns and the servers that some agent may use unasked,
// and of which ocvet does not know what they can do.
func (a *Audit) Unjudged() (patterns, servers []string) {
	seen := map[string]bool{}
	for _, agent := range a.Visible() {
		for _, rule := range agent.NotJudged.Rules {
			if isNew(seen, rule.Resource) {
				patterns = append(patterns, rule.Resource)
			}
		}
		servers = append(servers, agent.NotJudged.Servers...)
	}
	slices.Sort(servers)
	return patterns, slices.Compact(servers)
}
