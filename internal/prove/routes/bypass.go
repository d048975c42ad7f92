package routes

import (
	"slices"
	"strings"

	"ocvet/internal/catalogue"
	"ocvet/internal/lazy"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// Bypass is a restriction, and the routes around it.
type Bypass struct {
	Agent *opencode.Agent
	// Rule is the ask or the deny. It may be built in, or a policy.
	Rule *opencode.Rule
	// Request is one that it stops, as it would be typed. It is safe to show.
	Request policy.Request
	// Routes lead to what that request would do, plainest first.
	Routes []Route
}

// Bypasses returns each restriction of an agent that has a route, once for each action that it restricts.
func (s *Search) Bypasses(agent *opencode.Agent) []Bypass {
	var bypasses []Bypass
	routesTo := func(g *goal) []Route { return s.routes(agent, g) }
	for _, action := range s.Actions() {
		open, closed := s.bypassesOf(agent, s.restrictions(agent, action), routesTo)
		bypasses = slices.Concat(bypasses, open, s.partialBypasses(agent, action, closed))
	}
	return bypasses
}

// bypassesOf parts restrictions into those with a route and those without. It leaves out any that stop nothing.
func (s *Search) bypassesOf(
	agent *opencode.Agent, restrictions []restriction, routesTo func(*goal) []Route,
) (open []Bypass, closed []*opencode.Rule) {
	for _, r := range restrictions {
		g := s.firstStopped(agent, r.rule, s.examplesOf(r.action, r.pattern))
		if g == nil {
			continue
		}
		if routes := routesTo(g); len(routes) > 0 {
			open = append(open, Bypass{Agent: agent, Rule: r.rule, Request: g.shown, Routes: routes})
		} else {
			closed = append(closed, r.rule)
		}
	}
	return open, closed
}

// Actions returns the actions whose restrictions can have routes.
func (s *Search) Actions() []string {
	return []string{readAction, editAction, s.setup.Generation.Shell, fetchAction, opencode.OutsideAction}
}

// restriction is a rule or a policy, and its pattern for one action.
type restriction struct {
	rule    *opencode.Rule
	action  string
	pattern *policy.Pattern
}

func (s *Search) restrictions(agent *opencode.Agent, action string) []restriction {
	var all []restriction
	isCommand := action == s.setup.Generation.Shell
	for e := range s.inForce(agent, action) {
		if e.Effect.Restricts() && !e.rule.Substituted && (!isCommand || !s.finder.isGuard(e.pattern)) {
			all = append(all, restriction{rule: e.rule, action: action, pattern: e.pattern})
		}
	}
	for _, rule := range s.setup.ToolPolicies() {
		actions, resource, joint := strings.Cut(rule.Scope.Resource.String(), ":")
		if joint && rule.Effect == policy.Deny && !rule.Substituted && policy.Compile(actions).Match(action) {
			all = append(all, restriction{rule: rule, action: action, pattern: policy.Compile(resource)})
		}
	}
	return all
}

// isGuard reports whether a pattern picks out one of a program's forms, as
// "find *-exec*" and "ls *>*" do. It serves other restrictions, and is none of its own.
func (f *Finder) isGuard(pattern *policy.Pattern) bool {
	return lazy.Remember(f.guards, pattern, func() bool { return picksOutForm(pattern) })
}

func picksOutForm(pattern *policy.Pattern) bool {
	text := pattern.String()
	head := opencode.LiteralStart(text)
	if strings.Trim(text[len(head):], "*? ") == "" || head == "" {
		return false
	}
	if strings.ContainsAny(text, "<>") {
		return true
	}
	program, _, _ := strings.Cut(head, " ")
	return slices.ContainsFunc(catalogue.EntriesOf(program), func(entry *catalogue.Entry) bool {
		return slices.ContainsFunc(entry.Forms, func(form catalogue.Form) bool { return pattern.Match(form.Line) })
	})
}

// firstStopped returns the goal of the first request that the rule stops, or nil.
func (s *Search) firstStopped(agent *opencode.Agent, rule *opencode.Rule, requests []policy.Request) *goal {
	for _, request := range requests {
		if g := s.goalOf(request); s.decider(agent, g) == rule {
			return g
		}
	}
	return nil
}

// decider returns the rule that decides the plain request for a goal.
func (s *Search) decider(agent *opencode.Agent, g *goal) *opencode.Rule {
	return s.setup.Decider(agent, decideAll(agent.Access, g.requests).decision)
}

// partialBypasses looks again at restrictions with no route at large, for a part of them that has one.
func (s *Search) partialBypasses(agent *opencode.Agent, action string, closed []*opencode.Rule) []Bypass {
	if len(closed) == 0 || action == opencode.OutsideAction {
		return nil
	}
	isClosed := make(map[*opencode.Rule]bool, len(closed))
	for _, rule := range closed {
		isClosed[rule] = true
	}
	var bypasses []Bypass
	for _, request := range s.Named(agent, action) {
		g := s.goalOf(request)
		rule := s.decider(agent, g)
		if !isClosed[rule] {
			continue
		}
		if routes := s.routes(agent, g); len(routes) > 0 {
			bypasses = append(bypasses, Bypass{Agent: agent, Rule: rule, Request: g.shown, Routes: routes})
			delete(isClosed, rule)
		}
	}
	return bypasses
}
