package suggest

import (
	"fmt"
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/prove/routes"
)

// opening is a route that a proposed allow opens around a restriction.
type opening struct {
	agent *opencode.Agent
	// request is what the restriction stops.
	request policy.Request
	route   routes.Route
}

// guarded returns the habit's allow with the asks that close its routes, and
// the setup with those. The error names a route that no guard closes.
func (p *plan) guarded(h *habit) ([]Rule, *opencode.Setup, error) {
	rules := []Rule{h.rule(policy.Allow, h.pattern)}
	for {
		after, err := p.with(rules)
		if err != nil {
			return nil, nil, err
		}
		guards, err := p.missingGuards(h, after, rules)
		if err != nil || len(guards) == 0 {
			return rules, after, err
		}
		for _, guard := range guards {
			rules = append(rules, h.rule(policy.Ask, guard))
		}
	}
}

// missingGuards returns patterns that are not among the rules yet, and that close the routes which those leave.
func (p *plan) missingGuards(h *habit, setup *opencode.Setup, rules []Rule) ([]string, error) {
	isTried := func(guard string) bool { return slices.Contains(rules, h.rule(policy.Ask, guard)) }
	var missing []string
	if redirect := h.command() + " *>*"; !isTried(redirect) && admitsRedirect(h, setup) {
		missing = append(missing, redirect)
	}
	search := p.finder.In(setup)
	for _, o := range openingsOf(search, setup, rules) {
		guards := slices.DeleteFunc(o.guards(search, h), isTried)
		if len(guards) == 0 {
			return nil, danger(search, o)
		}
		for _, guard := range guards {
			if !slices.Contains(missing, guard) {
				missing = append(missing, guard)
			}
		}
	}
	return missing, nil
}

// admitsRedirect reports whether the habit's command can write to any file, as even the most harmless one can.
func admitsRedirect(h *habit, setup *opencode.Setup) bool {
	request := policy.Request{Action: h.action, Resource: h.command() + " > file"}
	isAllowed := func(agent *opencode.Agent) bool { return allows(setup, agent, request) }
	return h.action == setup.Generation.Shell && h.command() != h.pattern && slices.ContainsFunc(setup.Agents, isAllowed)
}

// openingsOf returns the routes that the first of the rules lets through. The others are its guards.
func openingsOf(search *routes.Search, setup *opencode.Setup, rules []Rule) []opening {
	var openings []opening
	for _, agent := range setup.Agents {
		if agent.Internal() {
			continue
		}
		for _, bypass := range search.Bypasses(agent) {
			if slices.ContainsFunc(rules, func(r Rule) bool { return r.is(bypass.Rule) }) {
				continue
			}
			for _, route := range bypass.Routes {
				if rules[0].is(route.Rule) {
					openings = append(openings, opening{agent: agent, request: bypass.Request, route: route})
				}
			}
		}
	}
	return openings
}

func (r Rule) is(written *opencode.Rule) bool {
	return written != nil && written.Effect == r.Effect && written.Action == r.Action && written.Resource == r.Resource
}

// guards returns the patterns that close the route, if there are any.
func (o opening) guards(search *routes.Search, h *habit) []string {
	switch o.route.Kind {
	case routes.Redirect:
		if o.request.Action == editAction {
			return []string{h.command() + " *>*"}
		}
		return []string{h.command() + " *<*"}
	case routes.Shell:
		return search.Guards(o.agent, o.route.Rule, []policy.Request{o.request})
	default:
		return nil
	}
}

// danger says the worst that an allow would let the agent do.
func danger(search *routes.Search, o opening) error {
	for _, ability := range search.Opens(o.agent, o.route.Rule) {
		if ability.Power == routes.RunAnything {
			return fmt.Errorf("it can %s: %s", ability.Power.Phrase(), ability.Route)
		}
	}
	return fmt.Errorf("it gets around the restriction on %s: %s", o.request, o.route)
}
