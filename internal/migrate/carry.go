package migrate

import (
	"slices"
	"sync"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/prove"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// carrier works out the V2 rules that stand for a stage's V1 rules.
type carrier struct {
	*prove.Crossing
	stage  *stage
	prover *policy.Prover
	// widened holds the rules that were carried over in a form that matches more.
	widened map[*source.Node]bool
	// firstShellAllow is where the shell was first found to reach outside the project unasked.
	firstShellAllow source.Span
	// topics returns the groups of requests that are compared one by one.
	topics func() []topic
}

func newCarrier(s *stage, v2 *opencode.Setup) *carrier {
	c := &carrier{
		Crossing: prove.Across(s.v1, v2),
		stage:    s,
		prover:   policy.NewProver(),
		widened:  map[*source.Node]bool{},
	}
	c.topics = sync.OnceValue(c.newTopics)
	return c
}

// carry returns the rules to write for a V1 rule. Where no form is exact for
// every project, a restriction gets one that matches more, and an allow one that matches less.
func (c *carrier) carry(rule *opencode.Rule) []*opencode.Rule {
	fit := c.FitOf(rule)
	switch {
	case fit != prove.DeadPath && fit != prove.Placebound:
		return c.Exactly(rule)
	case rule.Effect.Restricts():
		c.widened[rule.Item] = true
		return c.Anywhere(rule)
	case c.knowsPlaceOf(rule):
		return c.Exactly(rule)
	default:
		isOutside := func(exact *opencode.Rule) bool { return exact.Key() != c.Unchanged(rule).Key() }
		return slices.DeleteFunc(c.Exactly(rule), isOutside)
	}
}

// knowsPlaceOf reports whether the folder that a rule's pattern starts from is
// always the same: this machine's home, or the one project that loads the rule.
func (c *carrier) knowsPlaceOf(rule *opencode.Rule) bool {
	inProject := workspace.Holds(c.V1.SearchPath.Worktree, rule.Layer.Entry.Path)
	return c.V1.Live() && (!opencode.IsFileAction(rule.Action) || inProject && !c.stage.isGlobal())
}

// target returns the list that the new files should decide like.
func (c *carrier) target(rules []*opencode.Rule) []*opencode.Rule {
	var target, denies []*opencode.Rule
	for _, rule := range c.Restate(rules, c.carry) {
		target = append(target, rule)
		switch {
		case rule.Effect == policy.Deny:
			denies = append(denies, rule)
		case rule.Effect == policy.Ask && c.widened[rule.Item]:
			// An ask that matches more than it did must not lift a deny.
			for _, deny := range denies {
				if deny.MayOverlap(rule.Scope) {
					target = append(target, c.narrowed(deny, rule))
				}
			}
		}
	}
	return target
}

// narrowed returns a rule cut down to where it meets another, as far as one
// pair of patterns can say that.
func (c *carrier) narrowed(rule, other *opencode.Rule) *opencode.Rule {
	action, pattern := rule.Scope.Action.String(), rule.Scope.Resource.String()
	otherAction, otherPattern := other.Scope.Action.String(), other.Scope.Resource.String()
	if !other.Substituted && c.covers(action, otherAction) {
		action = otherAction
	}
	if !other.Substituted && c.covers(pattern, otherPattern) {
		pattern = otherPattern
	}
	return c.Reworded(rule, action, pattern)
}

func (c *carrier) covers(outer, inner string) bool {
	return outer == "*" || c.prover.Covers(policy.NewScope("x", outer), policy.NewScope("x", inner)) == policy.Yes
}
