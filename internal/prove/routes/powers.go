package routes

import (
	"slices"
	"strings"

	"ocvet/internal/lazy"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// Power is something that matters whether an agent can do unasked.
type Power string

// The powers.
const (
	ReadSecrets  Power = "read-secrets"
	WriteFiles   Power = "write-files"
	RunAnything  Power = "run-any-command"
	ReachNetwork Power = "reach-network"
	ChangeRules  Power = "change-own-rules"
)

// Powers lists them in the order that they are shown.
var Powers = []Power{ReadSecrets, WriteFiles, RunAnything, ReachNetwork, ChangeRules}

// Phrase says what the power is, to follow "can".
func (p Power) Phrase() string {
	switch p {
	case ReachNetwork:
		return "reach the network"
	case ChangeRules:
		return "change its own rules"
	default:
		return strings.ReplaceAll(string(p), "-", " ")
	}
}

// Ability is a power that an agent has, and the plainest way to use it.
type Ability struct {
	Power Power
	Route Route
}

// Powers returns what the agent can do unasked. An agent that can change its
// own rules could give itself the rest, which is not counted.
func (s *Search) Powers(agent *opencode.Agent) []Ability {
	routesTo := func(g *goal) []Route { return slices.DeleteFunc(s.routes(agent, g), changesRules) }
	var abilities []Ability
	for _, power := range Powers {
		if route, found := plainestTo(s.standInsOf(agent, power).goals, routesTo); found {
			abilities = append(abilities, Ability{Power: power, Route: route})
		}
	}
	return abilities
}

// mostStandIns is how many goals for one power are tried through one command or call.
// The later ones are just more names of files, one for each rule that allows edits.
const mostStandIns = 12

// Opens returns what one allow rule lets the agent do. A diff asks this of each
// changed rule, so its cost does not grow with the agent's other rules.
func (s *Search) Opens(agent *opencode.Agent, rule *opencode.Rule) []Ability {
	indirectly := s.indirectRoutes(agent, rule)
	var abilities []Ability
	for _, power := range Powers {
		standIns := s.standInsOf(agent, power)
		byTool, hasTool := standIns.byTool[rule]
		var goals []*goal
		if indirectly != nil {
			goals = slices.Clip(standIns.goals[:min(len(standIns.goals), mostStandIns)])
		}
		if hasTool {
			goals = append(goals, byTool.goal)
		}
		route, found := plainestTo(goals, func(g *goal) []Route {
			var routes []Route
			if g == byTool.goal {
				routes = append(routes, byTool.route)
			}
			if indirectly != nil {
				routes = append(routes, indirectly(g)...)
			}
			return routes
		})
		if found {
			abilities = append(abilities, Ability{Power: power, Route: route})
		}
	}
	return abilities
}

// indirectRoutes returns what finds the routes that a rule opens through a command
// or a subagent. It returns nil if the rule allows neither.
func (s *Search) indirectRoutes(agent *opencode.Agent, rule *opencode.Rule) func(*goal) []Route {
	a := s.actorOf(agent)
	opener := a.allowOf(rule)
	callsByRule := func(chains []chain) bool { return chains[0].rule == rule }
	delegates := slices.ContainsFunc(s.reachOf(agent).byRule, callsByRule)
	if opener == nil && !delegates {
		return nil
	}
	var runs []projectRun
	if opener != nil {
		runs = a.projectRunsOf([]*allow{opener})
	}
	return func(g *goal) []Route {
		var routes []Route
		if opener != nil {
			if p, passes := a.shell.firstThrough(opener, g.target); passes {
				routes = append(routes, a.shellRoute(agent, p))
			}
		}
		for _, run := range runs {
			routes = append(routes, a.projectRoute(agent, run))
		}
		if delegates {
			routes = append(routes, s.delegatedRoutes(agent, g, nil)...)
		}
		return slices.DeleteFunc(routes, func(r Route) bool { return r.Rule != rule || changesRules(r) })
	}
}

func changesRules(route Route) bool { return route.Uses([]Kind{OwnConfig}) }

// plainestTo picks the plainest of the routes to some goals. It stops at the first goal that has a plain one.
func plainestTo(goals []*goal, routesTo func(*goal) []Route) (Route, bool) {
	var routes []Route
	for _, g := range goals {
		more := routesTo(g)
		routes = append(routes, more...)
		if slices.ContainsFunc(more, func(r Route) bool { return r.Plain }) {
			break
		}
	}
	if len(routes) == 0 {
		return Route{}, false
	}
	plainestFirst(routes)
	return routes[0], true
}

type powerKey struct {
	agent *opencode.Agent
	power Power
}

// standIns are the goals that stand for a power of an agent. One that needs no route comes first.
type standIns struct {
	goals []*goal
	// byTool holds, for each rule, the first of them that it lets a tool reach.
	byTool map[*opencode.Rule]toolRoute
}

type toolRoute struct {
	goal  *goal
	route Route
}

func (s *Search) standInsOf(agent *opencode.Agent, power Power) standIns {
	return lazy.Remember(s.standing, powerKey{agent: agent, power: power}, func() standIns {
		a := s.actorOf(agent)
		var goals []*goal
		for _, request := range s.standFor(agent, power) {
			goals = append(goals, s.goalOf(request))
		}
		if at := slices.IndexFunc(goals, func(g *goal) bool { return a.verdictOn(g.requests).allowed }); at > 0 {
			goals[0], goals[at] = goals[at], goals[0]
		}
		return standIns{goals: goals, byTool: a.toolRoutes(agent, goals)}
	})
}

func (a *actor) toolRoutes(agent *opencode.Agent, goals []*goal) map[*opencode.Rule]toolRoute {
	byRule := map[*opencode.Rule]toolRoute{}
	for _, g := range goals {
		for _, route := range append(a.routesOfKind(agent, g, Direct), a.grepRoutes(agent, g)...) {
			if _, known := byRule[route.Rule]; !known {
				byRule[route.Rule] = toolRoute{goal: g, route: route}
			}
		}
	}
	return byRule
}

// standFor returns requests, any of which shows a power.
func (s *Search) standFor(agent *opencode.Agent, power Power) []policy.Request {
	switch power {
	case ReadSecrets:
		return requestsFor(readAction, ".env")
	case WriteFiles:
		return append(requestsFor(editAction, anyFiles...), s.writtenAllows(agent, editAction)...)
	case RunAnything:
		return requestsFor(s.setup.Generation.Shell, s.unnamedCommand(agent))
	case ReachNetwork:
		return requestsFor(fetchAction, anyAddresses[0])
	default:
		return requestsFor(editAction, s.ConfigFiles(agent)...)
	}
}

func requestsFor(action string, resources ...string) []policy.Request {
	requests := make([]policy.Request, len(resources))
	for i, resource := range resources {
		requests[i] = policy.Request{Action: action, Resource: resource}
	}
	return requests
}

// unnamedCommand returns a command that no rule of the agent, or of one that it can call, is about.
func (s *Search) unnamedCommand(agent *opencode.Agent) string {
	agents := append(s.Reachable(agent), agent)
	for _, command := range anyCommands {
		namesIt := func(other *opencode.Agent) bool {
			decision := other.Access.Decide(policy.Request{Action: s.setup.Generation.Shell, Resource: command})
			rule := s.setup.Decider(other, decision)
			return rule != nil && !isCatchAll(rule.Resource)
		}
		if !slices.ContainsFunc(agents, namesIt) {
			return command
		}
	}
	return "any-command"
}
