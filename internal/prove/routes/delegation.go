package routes

import (
	"slices"
	"strings"

	"ocvet/internal/catalogue"
	"ocvet/internal/lazy"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// Delegation is an agent that another can hand work to.
type Delegation struct {
	To *opencode.Agent
	// Effect is allow or ask, and Rule gives it.
	Effect policy.Effect
	Rule   *opencode.Rule
}

// Delegates returns the agents that one can hand work to, but for itself and OpenCode's internal ones.
func (s *Search) Delegates(agent *opencode.Agent) []Delegation {
	if s.stepsLeft(agent) == 0 {
		return nil
	}
	return slices.DeleteFunc(s.delegations(s.asStarted(agent)), func(d Delegation) bool {
		return d.To.ID == agent.ID || d.To.Internal()
	})
}

// stepsLeft returns how deep the agent can delegate. One that is only a subagent starts one level down.
func (s *Search) stepsLeft(agent *opencode.Agent) int {
	if agent.Mode == opencode.Subagent {
		return max(s.setup.SubagentDepth-1, 0)
	}
	return s.setup.SubagentDepth
}

// asStarted returns the agent with the rules that it has when it runs.
func (s *Search) asStarted(agent *opencode.Agent) *opencode.Agent {
	if agent.Mode == opencode.Subagent {
		return s.asCalled(agent)
	}
	return agent
}

func (s *Search) asCalled(agent *opencode.Agent) *opencode.Agent {
	return lazy.Remember(s.called, agent, func() *opencode.Agent { return s.setup.AsCalled(agent) })
}

func (s *Search) delegations(agent *opencode.Agent) []Delegation {
	var all []Delegation
	for _, other := range s.setup.Subagents() {
		decision := agent.Access.Decide(policy.Request{Action: s.setup.Generation.Subagent, Resource: other.CalledAs()})
		if decision.Effect != policy.Deny {
			all = append(all, Delegation{To: other, Effect: decision.Effect, Rule: s.setup.Decider(agent, decision)})
		}
	}
	// People think of the agents that are meant to be called first.
	slices.SortStableFunc(all, func(a, b Delegation) int { return remoteness(a.To) - remoteness(b.To) })
	return all
}

func remoteness(agent *opencode.Agent) int {
	switch {
	case agent.Internal():
		return 3
	case agent.Mode == opencode.Primary:
		return 2
	case agent.ID != "general":
		return 1
	default:
		return 0
	}
}

// delegatedRoutes hands the job to others. For each rule that allows a call, it
// gives one route of each kind that the agent does not have by itself.
func (s *Search) delegatedRoutes(agent *opencode.Agent, g *goal, own []Route) []Route {
	r := s.reachOf(agent)
	var routes []Route
	for _, kind := range []Kind{Direct, Shell, Redirect, Grep, ProjectCode, OwnConfig} {
		// An agent with commands of its own has no use for another's redirect.
		makesNeedless := func(r Route) bool { return r.Kind == kind || r.Kind == Shell && kind == Redirect }
		if slices.ContainsFunc(own, makesNeedless) {
			continue
		}
		wanted := job{goal: g, kind: kind}
		helpers := s.helpersFor(r, wanted)
		if slices.ContainsFunc(helpers, func(h helper) bool { return h.endsAt(agent) }) {
			wanted.except = agent.ID
			helpers = s.helpersFor(r, wanted)
		}
		for _, h := range helpers {
			routes = append(routes, s.routeThrough(agent, h))
		}
	}
	if len(routes) > 0 {
		return routes
	}
	for c := range s.chainsFrom(agent) {
		return s.mentionRoutes(agent, c, g)
	}
	return nil
}

// job is a goal to get to by one kind of route.
type job struct {
	goal *goal
	kind Kind
	// except is the id of an agent that is not to get the job, or "".
	except string
}

// helper is an agent at the end of a chain, and its route.
type helper struct {
	chain
	route Route
}

// helpersFor returns, for each rule that allows a call, the nearest agent that can do a job.
func (s *Search) helpersFor(r *reach, wanted job) []helper {
	return lazy.Remember(r.helpers, wanted, func() []helper {
		var helpers []helper
		for _, chains := range r.byRule {
			if h, found := s.firstHelper(chains, wanted); found {
				helpers = append(helpers, h)
			}
		}
		return helpers
	})
}

func (s *Search) firstHelper(chains []chain, wanted job) (helper, bool) {
	for _, c := range chains {
		routes := s.actorOf(c.last()).routesOfKind(c.last(), wanted.goal, wanted.kind)
		if len(routes) > 0 && c.last().ID != wanted.except {
			plainestFirst(routes)
			return helper{chain: c, route: routes[0]}, true
		}
	}
	return helper{}, false
}

func (s *Search) routeThrough(agent *opencode.Agent, h helper) Route {
	return Route{
		Kind:  Subagent,
		Then:  h.route.Kind,
		Steps: append(s.calls(agent, h.chain), h.route.Steps...),
		Rule:  h.rule,
		Plain: h.route.Plain,
		Form:  h.route.Form,
	}
}

// calls returns the steps by which an agent starts a chain.
func (s *Search) calls(agent *opencode.Agent, c chain) []Step {
	var steps []Step
	caller := agent
	for _, called := range c.called {
		steps = append(steps, stepOf(caller, s.setup.Generation.Subagent, called.CalledAs()))
		caller = called
	}
	return steps
}

// mentionRoutes names the file in a subagent's prompt, which V1 then reads past all rules.
func (s *Search) mentionRoutes(agent *opencode.Agent, c chain, g *goal) []Route {
	top, start := s.setup.Folders()
	// A relative mention starts at the git root.
	isNamedAlike := top == start || g.outside != "" && g.operand[0] != '.'
	if g.effect != catalogue.Read || !s.setup.Generation.AttachesMentions || !isNamedAlike {
		return nil
	}
	if !isWord(strings.TrimPrefix(g.operand, "~")) || strings.Contains(g.operand, ",") {
		return nil
	}
	step := s.calls(agent, c)[0]
	step.Path = opencode.Shown(g.operand)
	return []Route{{Kind: Subagent, Then: Direct, Steps: []Step{step}, Rule: c.rule}}
}
