package ruleedit

import (
	"fmt"
	"slices"

	"ocvet/internal/access"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/policy"
	"ocvet/internal/prove/routes"
)

// Route is a way around a restriction.
type Route struct {
	Kind routes.Kind `json:"kind"`
	// The place is that of the rule which lets it through.
	access.Place
	Steps []routes.Step `json:"steps"`
	// Around is the restriction, and Request one thing that it stops.
	Around  string         `json:"around"`
	Request policy.Request `json:"request"`
	// Phrase gives the steps in words.
	Phrase string `json:"-"`
}

// openedRoutes returns the plainest route around each restriction, of those that
// the setup did not have before. A new restriction has only new ones.
func openedRoutes(before, after *opencode.Setup) []Route {
	known := map[string]bool{}
	// One finder would look at the second setup in another way, and find routes that are not new.
	for _, bypass := range routes.NewFinder().Survey(before) {
		for _, route := range bypass.Routes {
			known[identity(bypass, route)] = true
		}
	}
	opened := []Route{}
	for _, bypass := range routes.NewFinder().Survey(after) {
		isNew := func(route routes.Route) bool { return !known[identity(bypass, route)] }
		isShown := func(route Route) bool { return route.Around == bypass.Rule.String() }
		at := slices.IndexFunc(bypass.Routes, isNew)
		// An exception is a copy, whose routes are those of the rule that it repeats.
		if at < 0 || edit.IsException(bypass.Rule) || slices.ContainsFunc(opened, isShown) {
			continue
		}
		route := bypass.Routes[at]
		opened = append(opened, Route{
			Kind:    route.Kind,
			Place:   placeOf(after, route.Rule),
			Steps:   route.Steps,
			Around:  bypass.Rule.String(),
			Request: bypass.Request,
			Phrase:  route.String(),
		})
	}
	return opened
}

// identity stays the same for a route when only other rules change.
func identity(bypass routes.Bypass, route routes.Route) string {
	return fmt.Sprintln(bypass.Agent.ID, bypass.Rule, route.Kind, route.Rule)
}
