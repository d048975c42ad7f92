package fixes

import (
	"fmt"
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/prove"
)

// A global ask or allow can come after a project's rules: an agent's always does, and on V1
// so does one under a key that both files have. No place for it is harmless in every project
// that could exist, so it is tried in those that do.

// SparesOtherProjects checks that a later draft lifts no restriction of a known project
// other than the one at hand, whose changes the user is shown.
func (d *Draft) SparesOtherProjects(later *Draft) error {
	atHand := d.layers()
	isProtected := func(r *opencode.Rule) bool {
		// An ask for everything is a default, and a narrower allow is meant to beat it.
		restricts := r.Effect == policy.Deny || r.Effect == policy.Ask && r.Resource != "*"
		return restricts && r.Layer != nil && r.Layer.Doc.File.Real != "" && atHand[r.Layer.Doc.File.Real] == nil
	}
	edited := later.Setups[0].Others()
	for i, before := range d.Setups[0].Others() {
		prover := policy.NewProver()
		for _, was := range before.Agents {
			if r, weaker := firstLifted(prover, was, edited[i].AgentOrNone(was.ID), isProtected); r != nil {
				const form = "in another project it would turn %s (%s:%d) into %s for agent %q"
				at := r.At()
				return fmt.Errorf(form, r, before.Tree().Shown(at.File.Path), at.Line(), weaker, was.ID)
			}
		}
	}
	return nil
}

// firstLifted returns a protected rule that loses a request, and the weaker effect which that gets.
func firstLifted(
	prover *policy.Prover, was, now *opencode.Agent, isProtected func(*opencode.Rule) bool,
) (*opencode.Rule, policy.Effect) {
	changes, decided := prove.Changes(prover, was, now, policy.DiffOptions{Brief: true})
	if was.Internal() || decided && !slices.ContainsFunc(changes, policy.Change.Widens) {
		return nil, policy.Unknown
	}
	before := prove.SeenRules(was.Rules)
	after := prove.SeenRules(now.Rules)
	for i, r := range was.Rules {
		if !isProtected(r) {
			continue
		}
		for j, rival := range now.Rules {
			if !rival.Effect.Weaker(r.Effect) || !rival.MayOverlap(r.Scope) {
				continue
			}
			if _, answer := prover.Find(before.DecidedBy(i).And(after.DecidedBy(j))); answer != policy.No {
				return r, rival.Effect
			}
		}
	}
	return nil, policy.Unknown
}
