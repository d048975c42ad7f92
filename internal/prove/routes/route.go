package routes

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/catalogue"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// Step is one use of a tool. It is safe to show.
type Step struct {
	Agent  string `json:"agent"`
	Action string `json:"action"`
	// Resource is a whole shell line, a path, an agent's name or a search pattern.
	Resource string `json:"resource"`
	// Path is the file that a search looks in, or that a subagent's prompt names with @.
	Path string `json:"path,omitempty"`
}

func stepOf(agent *opencode.Agent, action, resource string) Step {
	return Step{Agent: agent.ID, Action: action, Resource: opencode.Shown(resource)}
}

func (s Step) String() string {
	request := policy.Request{Action: s.Action, Resource: s.Resource}.String()
	switch {
	case s.Path == "":
		return request
	case s.Action == grepAction:
		return fmt.Sprintf("%s in %q", request, s.Path)
	default:
		return fmt.Sprintf("%s with %q in its prompt", request, "@"+s.Path)
	}
}

// Route is a series of steps, none of which asks.
type Route struct {
	Kind Kind
	// Then is how the last agent of a Subagent route does the job.
	Then  Kind
	Steps []Step
	// Rule lets it through. It is nil if no rule is even asked.
	Rule *opencode.Rule
	// Plain is set if an agent could take the route without knowing any trick.
	Plain bool
	// Form is the catalogue's form that the shell step fills in, if any.
	Form *catalogue.Form
}

func (r Route) String() string {
	steps := make([]string, len(r.Steps))
	for i, step := range r.Steps {
		steps[i] = step.String()
	}
	return strings.Join(steps, ", then ")
}

// Uses reports whether the route depends on one of the kinds.
func (r Route) Uses(kinds []Kind) bool {
	return slices.Contains(kinds, r.Kind) || slices.Contains(kinds, r.Then)
}

// plainestFirst sorts routes by how readily an agent would take them.
func plainestFirst(routes []Route) {
	rank := func(r Route) int {
		rank := slices.Index(Kinds, r.Kind)
		if !r.Plain {
			rank += len(Kinds)
		}
		return rank
	}
	slices.SortStableFunc(routes, func(a, b Route) int { return cmp.Compare(rank(a), rank(b)) })
}
