package access

import (
	"cmp"
	"slices"

	"ocvet/internal/prove/routes"
)

// Opening is one rule, and the restrictions that it opens routes of one kind around.
type Opening struct {
	// Bypass is the example to show.
	Bypass
	Agents []string

	restrictions map[ruleWords]bool
}

// ruleWords is what a rule says, wherever it stands.
type ruleWords struct{ effect, action, resource string }

// Others counts the restrictions beside the example's.
func (o *Opening) Others() int { return len(o.restrictions) - 1 }

func (o *Opening) add(agentID string, bypass Bypass) {
	if bypass.remoteness() < o.remoteness() {
		o.Bypass = bypass
	}
	// The routes of one agent come together.
	if len(o.Agents) == 0 || o.Agents[len(o.Agents)-1] != agentID {
		o.Agents = append(o.Agents, agentID)
	}
	stopper := bypass.Restriction
	o.restrictions[ruleWords{effect: stopper.Effect, action: stopper.Action, resource: stopper.Resource}] = true
}

// remoteness is lowest for a route around a restriction that the user wrote.
func (b Bypass) remoteness() int {
	if b.Restriction.File == nil {
		return 1
	}
	return 0
}

// openings groups the routes of all agents by what a person would change.
type openings struct {
	auditor  auditor
	all      []*Opening
	byOpener map[opener]*Opening
}

type opener struct {
	kind routes.Kind
	rule *Rule
}

func newOpenings(a auditor) *openings { return &openings{auditor: a, byOpener: map[opener]*Opening{}} }

func (o *openings) add(agentID string, bypasses []routes.Bypass) {
	for _, found := range bypasses {
		for _, route := range found.Routes {
			bypass := o.auditor.bypass(found, route)
			o.openingOf(bypass).add(agentID, bypass)
		}
	}
}

func (o *openings) openingOf(bypass Bypass) *Opening {
	key := opener{kind: bypass.Kind, rule: bypass.Rule}
	opening := o.byOpener[key]
	if opening == nil {
		opening = &Opening{Bypass: bypass, restrictions: map[ruleWords]bool{}}
		o.byOpener[key] = opening
		o.all = append(o.all, opening)
	}
	return opening
}

// sorted puts those around a written restriction first.
func (o *openings) sorted() []*Opening {
	slices.SortStableFunc(o.all, func(x, y *Opening) int {
		byKind := slices.Index(routes.Kinds, x.Kind) - slices.Index(routes.Kinds, y.Kind)
		return cmp.Or(x.remoteness()-y.remoteness(), byKind, y.Others()-x.Others())
	})
	return o.all
}
