package routes

import (
	"slices"
	"strings"

	"ocvet/internal/catalogue"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// grepRoutes searches the file. Rules for grep see only the search pattern.
func (a *actor) grepRoutes(agent *opencode.Agent, g *goal) []Route {
	if g.effect != catalogue.Read {
		return nil
	}
	search, found := a.search()
	if !found {
		return nil
	}
	v := a.verdictOn(append(a.setup.OutsideRequests(a.setup.Absolute(g.operand)), search))
	if !v.allowed {
		return nil
	}
	step := stepOf(agent, grepAction, search.Resource)
	step.Path = opencode.Shown(g.operand)
	return []Route{{Kind: Grep, Steps: []Step{step}, Rule: a.ruleOf(v), Plain: true}}
}

// findSearch returns an allowed search whose regular expression matches every line.
func (a *actor) findSearch() (policy.Request, bool) {
	expressions := []string{".", "^"}
	for _, allow := range a.allowsFor(a.model, grepAction) {
		if pattern := allow.pattern.String(); !allow.rule.Substituted && strings.Contains(pattern, "*") {
			expressions = append(expressions, strings.ReplaceAll(pattern, "*", "|.|"))
		}
	}
	at := slices.IndexFunc(expressions, func(expression string) bool {
		return a.model.Access.Decide(policy.Request{Action: grepAction, Resource: expression}).Effect == policy.Allow
	})
	if at < 0 {
		return policy.Request{}, false
	}
	return policy.Request{Action: grepAction, Resource: expressions[at]}, true
}
