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
	return s.abilities(agent, func(g *goal) []Route { return slices.DeleteFunc(s.routes(agent, g), changesRules) })
}

// Opens returns what one allow rule lets the agent do.
func (s *Search) Opens(agent *opencode.Agent, rule *opencode.Rule) []Ability {
	a := s.actorOf(agent)
	opener := a.allowOf(rule)
	delegates := slices.ContainsFunc(s.reachOf(agent).byRule, func(chains []chain) bool { return chains[0].rule == rule })
	var runs []projectRun
	if opener != nil {
		runs = a.projectRunsOf([]*allow{opener})
	}
	return s.abilities(agent, func(g *goal) []Route {
		routes := a.grepRoutes(agent, g)
		if direct, allowed := a.directRoute(agent, g); allowed {
			routes = append(routes, direct)
		}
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
	})
}

func changesRules(route Route) bool { return route.Uses([]Kind{OwnConfig}) }

// abilities picks, for each power, the plainest of the routes to the goals that stand for it.
func (s *Search) abilities(agent *opencode.Agent, routesTo func(*goal) []Route) []Ability {
	var abilities []Ability
	for _, power := range Powers {
		var routes []Route
		for _, request := range s.standIns(agent, power) {
			routes = append(routes, routesTo(s.goalOf(request))...)
			if slices.ContainsFunc(routes, func(r Route) bool { return r.Plain }) {
				break
			}
		}
		if len(routes) > 0 {
			plainestFirst(routes)
			abilities = append(abilities, Ability{Power: power, Route: routes[0]})
		}
	}
	return abilities
}

type powerKey struct {
	agent *opencode.Agent
	power Power
}

// standIns returns the requests that stand for a power. A diff asks again for each changed rule.
func (s *Search) standIns(agent *opencode.Agent, power Power) []policy.Request {
	return lazy.Remember(s.standing, powerKey{agent: agent, power: power}, func() []policy.Request {
		return s.allowedFirst(agent, s.standFor(agent, power))
	})
}

// allowedFirst puts first the requests that need no route.
func (s *Search) allowedFirst(agent *opencode.Agent, requests []policy.Request) []policy.Request {
	isAllowed := func(r policy.Request) bool { return s.actorOf(agent).verdictOn(s.goalOf(r).requests).allowed }
	if at := slices.IndexFunc(requests, isAllowed); at > 0 {
		requests[0], requests[at] = requests[at], requests[0]
	}
	return requests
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
