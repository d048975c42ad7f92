package routes

import (
	"slices"
	"strings"

	"ocvet/internal/catalogue"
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
	return slices.DeleteFunc(s.delegations(s.asStarted(agent)), func(d Delegation) bool { return d.To.Internal() })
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
	return remember(s.called, agent, func() *opencode.Agent { return s.setup.AsCalled(agent) })
}

func (s *Search) delegations(agent *opencode.Agent) []Delegation {
	var all []Delegation
	for _, other := range s.setup.Subagents() {
		decision := agent.Access.Decide(policy.Request{Action: s.setup.Generation.Subagent, Resource: other.CalledAs()})
		if other.ID != agent.ID && decision.Effect != policy.Deny {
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

// chain is a series of calls that ask nothing.
type chain struct {
	steps []Step
	// rule allows the first call. to is the last agent, with the rules that it has when called.
	rule *opencode.Rule
	to   *opencode.Agent
}

// reach returns the shortest chain to each agent that work can be handed to, unasked.
func (s *Search) reach(agent *opencode.Agent) []chain {
	chains, known := s.reaches[agent]
	if known {
		return chains
	}
	seen := map[string]bool{agent.ID: true}
	frontier := []chain{{to: s.asStarted(agent)}}
	for range s.stepsLeft(agent) {
		before := len(chains)
		for _, from := range frontier {
			chains = append(chains, s.extend(from, seen)...)
		}
		frontier = chains[before:]
	}
	s.reaches[agent] = chains
	return chains
}

// extend returns the chains that add one call of an agent not yet seen.
func (s *Search) extend(from chain, seen map[string]bool) []chain {
	var chains []chain
	for _, d := range s.delegations(s.actorOf(from.to).as(from.to)) {
		if d.Effect != policy.Allow || seen[d.To.ID] {
			continue
		}
		seen[d.To.ID] = true
		call := stepOf(from.to, s.setup.Generation.Subagent, d.To.CalledAs())
		next := chain{steps: slices.Concat(from.steps, []Step{call}), rule: from.rule, to: s.asCalled(d.To)}
		if len(from.steps) == 0 {
			next.rule = d.Rule
		}
		chains = append(chains, next)
	}
	return chains
}

// Reachable returns the agents that one can hand work to unasked, however deep.
func (s *Search) Reachable(agent *opencode.Agent) []*opencode.Agent {
	var agents []*opencode.Agent
	for _, c := range s.reach(agent) {
		agents = append(agents, c.to)
	}
	return agents
}

// as returns an agent that has the actor's rules, as it acts with no person.
func (a *actor) as(agent *opencode.Agent) *opencode.Agent {
	acting := *agent
	acting.Access = a.model.Access
	return &acting
}

func (c chain) then(last Route) Route {
	return Route{
		Kind:  Subagent,
		Then:  last.Kind,
		Steps: slices.Concat(c.steps, last.Steps),
		Rule:  c.rule,
		Plain: last.Plain,
		Form:  last.Form,
	}
}

// delegatedRoutes hands the job to others. For each rule that allows a call, it
// gives one route of each kind that the agent does not have by itself.
func (s *Search) delegatedRoutes(agent *opencode.Agent, g *goal, own []Route) []Route {
	chains := s.reach(agent)
	var routes []Route
	for _, kind := range []Kind{Direct, Shell, Redirect, Grep, ProjectCode, OwnConfig} {
		// An agent with commands of its own has no use for another's redirect.
		makesNeedless := func(r Route) bool { return r.Kind == kind || r.Kind == Shell && kind == Redirect }
		if slices.ContainsFunc(own, makesNeedless) {
			continue
		}
		for _, c := range chains {
			if slices.ContainsFunc(routes, func(r Route) bool { return r.Rule == c.rule && r.Then == kind }) {
				continue
			}
			if found := s.actorOf(c.to).routesOfKind(c.to, g, kind); len(found) > 0 {
				plainestFirst(found)
				routes = append(routes, c.then(found[0]))
			}
		}
	}
	if len(routes) == 0 && len(chains) > 0 {
		return s.mentionRoutes(chains[0], g)
	}
	return routes
}

// mentionRoutes names the file in a subagent's prompt, which V1 then reads past all rules.
func (s *Search) mentionRoutes(c chain, g *goal) []Route {
	top, start := s.setup.Folders()
	// A relative mention starts at the git root.
	isNamedAlike := top == start || g.outside != "" && g.operand[0] != '.'
	if g.effect != catalogue.Read || !s.setup.Generation.AttachesMentions || !isNamedAlike {
		return nil
	}
	if !isWord(strings.TrimPrefix(g.operand, "~")) || strings.Contains(g.operand, ",") {
		return nil
	}
	step := c.steps[0]
	step.Path = opencode.Shown(g.operand)
	return []Route{{Kind: Subagent, Then: Direct, Steps: []Step{step}, Rule: c.rule}}
}
