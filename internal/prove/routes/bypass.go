package routes

import (
	"slices"
	"strings"

	"ocvet/internal/catalogue"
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
	return s.bypassesOf(agent, thorough{})
}

// effort says how hard to look at each restriction of one agent.
type effort interface {
	wants(rule *opencode.Rule, action string) bool
	// wantsAll reports whether to find all routes to a goal, or only some.
	wantsAll(g *goal) bool
}

type thorough struct{}

func (thorough) wants(*opencode.Rule, string) bool { return true }
func (thorough) wantsAll(*goal) bool               { return true }

func (s *Search) bypassesOf(agent *opencode.Agent, e effort) []Bypass {
	var bypasses []Bypass
	for _, action := range s.Actions() {
		var closed []*opencode.Rule
		for _, r := range s.restrictions(agent, action) {
			if !e.wants(r.rule, action) {
				continue
			}
			g := s.firstStopped(agent, r.rule, s.examplesOf(action, r.pattern))
			if g == nil {
				continue
			}
			if bypass, found := s.bypass(agent, r.rule, g, e); found {
				bypasses = append(bypasses, bypass)
			} else {
				closed = append(closed, r.rule)
			}
		}
		bypasses = append(bypasses, s.partialBypasses(agent, action, closed)...)
	}
	return bypasses
}

// Actions returns the actions whose restrictions can have routes.
func (s *Search) Actions() []string {
	return []string{readAction, editAction, s.setup.Generation.Shell, fetchAction, opencode.OutsideAction}
}

// restriction is a rule or a policy, and its pattern for one action.
type restriction struct {
	rule    *opencode.Rule
	pattern *policy.Pattern
}

func (s *Search) restrictions(agent *opencode.Agent, action string) []restriction {
	var all []restriction
	isCommand := action == s.setup.Generation.Shell
	for _, e := range s.inForce(agent, action) {
		if e.Effect.Restricts() && !e.rule.Substituted && (!isCommand || !s.finder.isGuard(e.pattern)) {
			all = append(all, restriction{rule: e.rule, pattern: e.pattern})
		}
	}
	for _, rule := range s.setup.ToolPolicies() {
		actions, resource, joint := strings.Cut(rule.Scope.Resource.String(), ":")
		if joint && rule.Effect == policy.Deny && !rule.Substituted && policy.Compile(actions).Match(action) {
			all = append(all, restriction{rule: rule, pattern: policy.Compile(resource)})
		}
	}
	return all
}

// isGuard reports whether a pattern picks out one of a program's forms, as
// "find *-exec*" does. It serves other restrictions, and is none of its own.
func (f *Finder) isGuard(pattern *policy.Pattern) bool {
	return remember(f.guards, pattern, func() bool { return picksOutForm(pattern) })
}

func picksOutForm(pattern *policy.Pattern) bool {
	text := pattern.String()
	head := opencode.LiteralStart(text)
	if strings.Trim(text[len(head):], "*? ") == "" || head == "" {
		return false
	}
	program, _, _ := strings.Cut(head, " ")
	return slices.ContainsFunc(byProgram()[program], func(entry *catalogue.Entry) bool {
		return slices.ContainsFunc(entry.Forms, func(form catalogue.Form) bool { return pattern.Match(form.Line) })
	})
}

// firstStopped returns the goal of the first request that the rule stops, or nil.
func (s *Search) firstStopped(agent *opencode.Agent, rule *opencode.Rule, requests []policy.Request) *goal {
	a := s.actorOf(agent)
	for _, request := range requests {
		if g := s.goalOf(request); a.ruleOf(a.verdictOn(g.requests)) == rule {
			return g
		}
	}
	return nil
}

func (s *Search) bypass(agent *opencode.Agent, rule *opencode.Rule, g *goal, e effort) (Bypass, bool) {
	var routes []Route
	if !e.wantsAll(g) {
		routes = s.quickRoutes(agent, g)
	}
	if len(routes) == 0 {
		routes = s.routes(agent, g)
	}
	return Bypass{Agent: agent, Rule: rule, Request: g.shown, Routes: routes}, len(routes) > 0
}

// quickRoutes returns a few routes that cost little to find. Other spellings
// are among them, since each restricted command has its own.
func (s *Search) quickRoutes(agent *opencode.Agent, g *goal) []Route {
	a := s.actorOf(agent)
	var routes []Route
	for _, p := range a.shell.spellingsThrough(g.target) {
		routes = append(routes, a.shellRoute(agent, p))
	}
	if len(routes) > 0 {
		return routes
	}
	return append(a.configRoutes(agent, g), a.projectRoutes(agent)...)
}

// partialBypasses looks again at restrictions with no route at large, for a part of them that has one.
func (s *Search) partialBypasses(agent *opencode.Agent, action string, closed []*opencode.Rule) []Bypass {
	if len(closed) == 0 || action == opencode.OutsideAction {
		return nil
	}
	a := s.actorOf(agent)
	isClosed := make(map[*opencode.Rule]bool, len(closed))
	for _, rule := range closed {
		isClosed[rule] = true
	}
	var bypasses []Bypass
	for _, request := range s.Named(agent, action) {
		rule := a.ruleOf(a.verdictOn(s.goalOf(request).requests))
		if !isClosed[rule] {
			continue
		}
		if bypass, found := s.bypass(agent, rule, s.goalOf(request), thorough{}); found {
			bypasses = append(bypasses, bypass)
			delete(isClosed, rule)
		}
	}
	return bypasses
}
