package routes

import (
	"slices"
	"sync"

	"ocvet/internal/catalogue"
	"ocvet/internal/lazy"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// actor is what the agents that have one list of rules can do by themselves.
type actor struct {
	*Search
	// model is the first agent that was seen with these rules, as it acts with no person.
	model *opencode.Agent
	// shellRules make up the shell, which knows each by its place here.
	shellRules []entry
	shell      *shell
	// search is a grep request that finds any text and is allowed.
	search      func() (request policy.Request, found bool)
	projectRuns func() []projectRun
	// mayWrite is set if it is offered the edit tool.
	mayWrite bool
	// configs holds, by agent, a file of the setup that it may edit.
	configs map[string]*editable
}

func (s *Search) actorOf(agent *opencode.Agent) *actor {
	return lazy.Remember(s.actors, agent.Access.Rules, func() *actor { return s.newActor(agent) })
}

func (s *Search) newActor(agent *opencode.Agent) *actor {
	a := &actor{Search: s, model: s.unprompted(agent), configs: map[string]*editable{}}
	a.shellRules = slices.AppendSeq(make([]entry, 0, len(agent.Rules)), s.inForce(a.model, s.setup.Generation.Shell))
	a.mayWrite = agent.Offered(editAction)
	a.shell = s.finder.shellOf(a)
	a.search = sync.OnceValues(a.findSearch)
	a.projectRuns = sync.OnceValue(func() []projectRun { return a.projectRunsOf(a.shell.allows) })
	return a
}

// unprompted returns the agent as it acts with no person. Where the terminal accepts every prompt, an ask allows.
func (s *Search) unprompted(agent *opencode.Agent) *opencode.Agent {
	if slices.Collect(opencode.FactsOf[*opencode.AutoAccept](s.setup)) == nil {
		return agent
	}
	rules := slices.Clone(agent.Access.Rules.Rules)
	for i := range rules {
		if rules[i].Effect == policy.Ask {
			rules[i].Effect = policy.Allow
		}
	}
	accepted := *agent
	accepted.Access.Rules = policy.NewList(rules)
	return &accepted
}

func (a *actor) verdictOn(requests []policy.Request) verdict {
	return decideAll(a.model.Access, requests)
}

// ruleOf returns the rule or policy behind a verdict, or nil.
func (a *actor) ruleOf(v verdict) *opencode.Rule { return a.setup.Decider(a.model, v.decision) }

// routesOfKind returns the ways of one kind to a goal that need no other agent.
func (a *actor) routesOfKind(agent *opencode.Agent, g *goal, kind Kind) []Route {
	switch kind {
	case Direct:
		if direct, allowed := a.directRoute(agent, g); allowed {
			return []Route{direct}
		}
	case Shell:
		return append(a.commandRoutes(agent, g, Shell), a.aliasRoutes(agent, g)...)
	case Redirect:
		return a.commandRoutes(agent, g, Redirect)
	case Grep:
		return a.grepRoutes(agent, g)
	case ProjectCode:
		return a.projectRoutes(agent)
	case OwnConfig:
		return a.configRoutes(agent, g)
	}
	return nil
}

func (a *actor) commandRoutes(agent *opencode.Agent, g *goal, kind Kind) []Route {
	var routes []Route
	for _, p := range a.shell.passagesTo(g.target) {
		if p.kind() == kind {
			routes = append(routes, a.shellRoute(agent, p))
		}
	}
	return routes
}

// directRoute returns the plain request for a goal, if it is allowed.
func (a *actor) directRoute(agent *opencode.Agent, g *goal) (Route, bool) {
	v := a.verdictOn(g.requests)
	if !v.allowed || len(g.requests) == 0 {
		return Route{}, false
	}
	step := g.stepBy(agent)
	return Route{Kind: Direct, Steps: []Step{step}, Rule: a.ruleOf(v), Plain: true}, true
}

func (a *actor) shellRoute(agent *opencode.Agent, p passage) Route {
	route := Route{
		Kind:  p.kind(),
		Steps: []Step{{Agent: agent.ID, Action: a.setup.Generation.Shell, Resource: a.finder.shown(p.line)}},
		Plain: !p.rare,
		Form:  p.form,
	}
	if p.rule != policy.NoRule {
		route.Rule = a.shellRules[p.rule].rule
	}
	return route
}

// aliasRoutes give a file another name, under which the read tool may open it.
func (a *actor) aliasRoutes(agent *opencode.Agent, g *goal) []Route {
	if g.effect != catalogue.Read || a.shell.isOpen() {
		return nil
	}
	alias := a.goalOf(policy.Request{Action: readAction, Resource: catalogue.ExposedName})
	if !a.verdictOn(alias.requests).allowed {
		return nil
	}
	exposed := g.target
	exposed.effect = catalogue.Expose
	var routes []Route
	for _, p := range a.shell.passagesTo(exposed) {
		route := a.shellRoute(agent, p)
		route.Steps = append(route.Steps, alias.stepBy(agent))
		route.Plain = false
		routes = append(routes, route)
	}
	return routes
}

// allowOf returns what a rule of the agent's is in the shell, or nil if it is no allow in force there.
func (a *actor) allowOf(rule *opencode.Rule) *allow {
	for _, allow := range a.shell.allows {
		if a.shellRules[allow.rule].rule == rule {
			return allow
		}
	}
	return nil
}

// OpenShell returns the rule by which the agent may run all commands but those
// that other rules name, or nil if it has a list of allowed ones.
func (s *Search) OpenShell(agent *opencode.Agent) *opencode.Rule {
	a := s.actorOf(agent)
	if !a.shell.isOpen() {
		return nil
	}
	return a.shellRules[0].rule
}
