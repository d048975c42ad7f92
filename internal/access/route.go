package access

import "ocvet/internal/prove/routes"

// Route is a way to get something done with no prompt at any step.
type Route struct {
	Kind routes.Kind `json:"kind"`
	// Place is that of the rule which lets it through.
	Place
	// Rule is that rule. It is null if OpenCode checks none.
	Rule  *Rule         `json:"rule"`
	Steps []routes.Step `json:"steps"`
}

func (p presenter) route(found routes.Route) Route {
	route := Route{Kind: found.Kind, Rule: p.rule(found.Rule), Steps: found.Steps}
	if route.Rule != nil {
		route.Place = route.Rule.Place
	}
	return route
}

func (r Route) String() string { return routes.Route{Steps: r.Steps}.String() }

// Opener says what lets the route through, and where that is.
func (r Route) Opener() (rule, place string) {
	if r.Rule == nil {
		return "OpenCode checks no rule for it", ""
	}
	return "let through by " + r.Rule.String(), r.Rule.Place.String()
}
