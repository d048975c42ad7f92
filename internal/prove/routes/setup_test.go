package routes

import (
	"fmt"
	"strings"
	"testing"

	"ocvet/internal/hosttest"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/source"
)

var generations = []*opencode.Generation{opencode.V1, opencode.V2}

// load returns the search for a project with one config.
func load(t testing.TB, generation *opencode.Generation, config string) *Search {
	t.Helper()
	c := hosttest.Case{Files: map[string]string{"project/opencode.json": config, "project/.git/HEAD": ""}}
	setup := c.LayOut(t).Load(t, generation)
	if fatal := setup.Fatal(); fatal != nil {
		t.Fatalf("%s does not load: %+v", config, fatal)
	}
	return NewFinder().In(setup)
}

// permission writes rules, each given as "EFFECT ACTION PATTERN", in the dialect that both generations read.
func permission(rules ...string) string {
	var actions []string
	patterns := map[string][]string{}
	for _, rule := range rules {
		parts := strings.SplitN(rule, " ", 3)
		if patterns[parts[1]] == nil {
			actions = append(actions, parts[1])
		}
		patterns[parts[1]] = append(patterns[parts[1]], fmt.Sprintf("%s: %q", source.Quote(parts[2]), parts[0]))
	}
	members := make([]string, len(actions))
	for i, action := range actions {
		members[i] = fmt.Sprintf("%q: {%s}", action, strings.Join(patterns[action], ", "))
	}
	return `"permission": {` + strings.Join(members, ", ") + "}"
}

// locked asks about everything, and then has the rules.
func locked(rules ...string) string {
	return "{" + strings.Replace(permission(rules...), "{", `{"*": "ask", `, 1) + "}"
}

// request reads "ACTION RESOURCE", with the action as either generation names it.
func (s *Search) request(text string) policy.Request {
	action, resource, _ := strings.Cut(text, " ")
	return policy.Request{Action: s.setup.Generation.Action(action), Resource: resource}
}

func (s *Search) around(agent, request string) []Route {
	return s.Around(s.setup.Agent(agent), s.request(request))
}

// describe lists routes as "KIND: RESOURCE; RESOURCE".
func describe(routes []Route) []string {
	var lines []string
	for _, route := range routes {
		var resources []string
		for _, step := range route.Steps {
			resources = append(resources, strings.TrimSpace(step.Resource+" "+step.Path))
		}
		lines = append(lines, string(route.Kind)+": "+strings.Join(resources, "; "))
	}
	return lines
}
