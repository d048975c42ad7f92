package suggest

import (
	"errors"
	"fmt"
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/prove"
	"ocvet/internal/prove/routes"
	"ocvet/internal/ruleedit"
)

// plan is the rules chosen so far. Each is tried together with those before
// it, since two harmless allows can add up to a route.
type plan struct {
	generation *opencode.Generation
	finder     *routes.Finder
	place      ruleedit.Options
	// habits are those that got rules, and rules holds the rules of each.
	habits []*habit
	rules  [][]Rule
	// after is the setup with all the rules.
	after *opencode.Setup
	// saved counts the prompts that the rules let through, and savedBy those that needed each habit.
	saved   int
	savedBy map[*habit]int
}

func newPlan(setup *opencode.Setup, habits []*habit) *plan {
	return &plan{
		generation: setup.Generation,
		finder:     routes.NewFinder(),
		place:      ruleedit.Options{Project: isAskedByProject(setup, habits)},
		after:      setup,
		savedBy:    map[*habit]int{},
	}
}

// isAskedByProject reports whether most prompts come from the project's own rules, which beat global ones.
func isAskedByProject(setup *opencode.Setup, habits []*habit) bool {
	lead := 0
	for _, h := range habits {
		if h.asker == nil || h.asker.Layer == nil || h.objection(setup.Generation) != "" {
			continue
		}
		if ruleedit.InProject(setup, h.asker.Layer) {
			lead += h.prompts
		} else {
			lead -= h.prompts
		}
	}
	return lead > 0
}

// takeUp gives rules to the habits that can have them, and returns the others.
func (p *plan) takeUp(habits []*habit) []Declined {
	const mostTried = 4 * mostListed
	declined := []Declined{}
	for _, h := range habits[:min(len(habits), mostTried)] {
		if len(p.habits) == mostListed {
			break
		}
		err := p.add(h)
		if err != nil {
			declined = append(declined, h.declined(err.Error()))
		}
	}
	return declined[:min(len(declined), mostListed)]
}

// add gives a habit its rules. The error says why it gets none.
func (p *plan) add(h *habit) error {
	if objection := h.objection(p.generation); objection != "" {
		return errors.New(objection)
	}
	rules, after, err := p.guarded(h)
	if err != nil {
		return err
	}
	if !h.harmless {
		return fmt.Errorf("it %s, so whether to allow it is your decision", h.harm())
	}
	if !h.isSavedIn(after) {
		return errors.New("no narrow rule saves these prompts, since something else in them still asks")
	}
	// One line is part of what was just shown to be safe, and needs no guards.
	if line, isOne := h.narrowest(); isOne {
		rules = []Rule{h.rule(policy.Allow, line)}
		after, err = p.with(rules)
		if err != nil {
			return err
		}
	}
	if err := liftedDeny(p.after, after); err != nil {
		return err
	}
	p.habits = append(p.habits, h)
	p.rules = append(p.rules, rules)
	p.after = after
	return nil
}

// with returns the setup as it would be with more rules.
func (p *plan) with(more []Rule) (*opencode.Setup, error) {
	after, err := ruleedit.Try(p.after, requestsFor(more), p.place)
	if err != nil {
		return nil, fmt.Errorf("the rule cannot be written: %w", err)
	}
	return after, nil
}

func requestsFor(rules []Rule) []ruleedit.Request {
	requests := make([]ruleedit.Request, len(rules))
	for i, r := range rules {
		requests[i] = ruleedit.Request{Effect: r.Effect, Action: r.Action, Pattern: r.Resource, Agent: r.Agent}
	}
	return requests
}

// liftedDeny returns an error unless all that was denied still is.
func liftedDeny(before, after *opencode.Setup) error {
	prover := policy.NewProver()
	for _, agent := range before.Agents {
		changes, decided := prove.Changes(prover, agent, after.AgentOrNone(agent.ID), policy.DiffOptions{Brief: true})
		if !decided {
			return errors.New("the rules are too tangled to prove that it lifts no deny")
		}
		if slices.ContainsFunc(changes, func(c policy.Change) bool { return c.Before.Effect == policy.Deny }) {
			return fmt.Errorf("it would lift a deny of agent %q", agent.ID)
		}
	}
	return nil
}

// count adds a prompt to the savings, if the plan's rules let it through.
func (p *plan) count(asked *prompt) {
	if !asked.isAllowedIn(p.after) {
		return
	}
	p.saved += asked.times
	for _, h := range asked.habits {
		p.savedBy[h] += asked.times
	}
}

// suggestions returns those that save any prompt, the most useful first.
func (p *plan) suggestions() []Suggestion {
	suggestions := []Suggestion{}
	for i, h := range p.habits {
		if p.savedBy[h] > 0 {
			suggestions = append(suggestions, Suggestion{Rules: p.rules[i], Prompts: p.savedBy[h]})
		}
	}
	slices.SortStableFunc(suggestions, func(a, b Suggestion) int { return b.Prompts - a.Prompts })
	return suggestions
}
