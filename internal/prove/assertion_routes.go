package prove

import (
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/prove/routes"
)

// byRoutes looks for a way around the rules that meet the assertion.
func (t *trial) byRoutes(agent *opencode.Agent) Breach {
	if !t.followsRoutes() {
		return Breach{}
	}
	search := t.Routes.In(t.setup)
	seen := withAccess(agent, SeenAccess(agent))
	var helpers []*opencode.Agent
	if !slices.Contains(t.assertion.Accept, routes.Subagent) {
		helpers = search.Reachable(seen)
	}
	requests, unsure := t.probes(seen, helpers)
	if found := t.firstRoutes(seen, requests); found != nil {
		return Breach{Kind: HasRoute, Rule: written(found[0].Rule), Detour: &Detour{Agent: agent, Routes: found}}
	}
	if unsure.Kind != 0 {
		return unsure
	}
	for _, other := range append(helpers, agent) {
		if breach := t.byUnseenRoutes(other, requests); breach.Kind != 0 {
			return breach
		}
	}
	return Breach{}
}

// followsRoutes reports whether a route of some kind would break the assertion.
func (t *trial) followsRoutes() bool {
	breaksIt := func(kind routes.Kind) bool { return !slices.Contains(t.assertion.Accept, kind) }
	restricts := !slices.Contains(t.assertion.Effects, policy.Allow)
	return restricts && slices.ContainsFunc(routes.Kinds, breaksIt) && len(t.routedActions()) > 0
}

// routedActions returns the assertion's actions that can have routes.
func (t *trial) routedActions() []string {
	demanded := policy.Compile(t.setup.Generation.Action(t.assertion.Action))
	return slices.DeleteFunc(t.Routes.In(t.setup).Actions(), func(action string) bool { return !demanded.Match(action) })
}

func withAccess(agent *opencode.Agent, access policy.Access) *opencode.Agent {
	if access.Rules == agent.Access.Rules {
		return agent
	}
	changed := *agent
	changed.Access = access
	return &changed
}

// probes returns requests of the assertion to seek routes for: examples, those
// that allow rules name, and any that a helper may make. The breach is set if it
// is not known what a helper may do.
func (t *trial) probes(agent *opencode.Agent, helpers []*opencode.Agent) (requests []policy.Request, unsure Breach) {
	search := t.Routes.In(t.setup)
	for _, action := range t.routedActions() {
		scope := t.setup.Scope(action, t.assertion.Resource)
		candidates := append(search.Examples(action, scope.Resource), search.Named(agent, action)...)
		for _, helper := range helpers {
			verdict := Violates(t.Prover, helper, scope, []policy.Effect{policy.Ask, policy.Deny})
			switch verdict.Violated {
			case policy.Yes:
				candidates = append(candidates, search.Typed(verdict.Violation.Request))
			case policy.Undecided:
				unsure = undecided(verdict)
			}
		}
		for _, candidate := range candidates {
			if t.covers(scope, candidate) {
				requests = append(requests, candidate)
			}
		}
	}
	return requests, unsure
}

// covers reports whether a scope is about what a typed request would do.
func (t *trial) covers(scope *policy.Scope, typed policy.Request) bool {
	if !opencode.IsFileAction(typed.Action) {
		return scope.Contains(typed)
	}
	typed.Resource = t.setup.Absolute(typed.Resource)
	isFull := !t.setup.InProject(typed.Resource)
	return isFull && scope.Contains(typed) || slices.ContainsFunc(t.setup.Requests(typed), scope.Contains)
}

// firstRoutes returns the routes, but for the accepted ones, of the first request that has any.
func (t *trial) firstRoutes(agent *opencode.Agent, requests []policy.Request) []routes.Route {
	isAccepted := func(route routes.Route) bool { return route.Uses(t.assertion.Accept) }
	for _, request := range requests {
		found := slices.DeleteFunc(t.Routes.In(t.setup).Around(agent, request), isAccepted)
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

// byUnseenRoutes tries each of an agent's unknown rules as an allow of all that it could match.
func (t *trial) byUnseenRoutes(agent *opencode.Agent, requests []policy.Request) Breach {
	for _, g := range guesses(agent.Rules) {
		if g.effect != policy.Allow {
			continue
		}
		if !t.Prover.Spend(guessCost * len(agent.Rules) * len(requests)) {
			return Breach{Kind: TooTangled}
		}
		if t.firstRoutes(withAccess(agent, g.access(agent)), requests) != nil {
			return Breach{Kind: RestsOnRule, Rule: agent.Rules[g.index]}
		}
	}
	return Breach{}
}

// Unjudged is what agents may use unasked, and the catalogue cannot speak for.
type Unjudged struct {
	Rules   []*opencode.Rule
	Servers []string
}

// Unjudged returns what could hide a route around assertions that hold.
func (j Judge) Unjudged(setup *opencode.Setup, held []Assertion) Unjudged {
	setup = setup.Approved()
	var unjudged Unjudged
	seen := map[string]bool{}
	for _, assertion := range held {
		t := trial{Judge: j, setup: setup, assertion: assertion}
		if !t.followsRoutes() {
			continue
		}
		for _, id := range t.subjects() {
			if agent := setup.Agent(id); agent != nil && !seen[id] {
				seen[id] = true
				unjudged.Rules = appendNew(unjudged.Rules, j.Routes.In(setup).NotJudged(agent))
				unjudged.Servers = appendNew(unjudged.Servers, j.Routes.In(setup).UnjudgedServers(agent))
			}
		}
	}
	return unjudged
}

func appendNew[T comparable](list, more []T) []T {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
