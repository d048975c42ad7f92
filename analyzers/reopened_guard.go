package analyzers

import (
	"fmt"
	"slices"

	"ocvet/internal/finding"
	"ocvet/internal/intent"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// This file is the part of reopened-deny that looks within one list.

// isGuardAcross reports whether a restriction that a rule partly overlaps was evidently meant to hold there.
func isGuardAcross(p *Pass, restriction, opener *opencode.Rule) bool {
	return opener.Effect == policy.Allow && intent.MayBeGuard(restriction.Resource) &&
		intent.IsGuardAcross(p.contextOf(opener, opener.Action), restriction.Resource, opener.Resource) &&
		!covers(p.prover, opener, restriction) && !covers(p.prover, restriction, opener)
}

// findHolesInGuards reports each guard that later allows of its own list cut into.
func findHolesInGuards(p *Pass, s *segment) {
	for _, guard := range s.rules {
		if !guard.Plain() || !guard.Effect.Restricts() {
			continue
		}
		if !intent.MayBeGuard(guard.Resource) {
			noteHoleInKind(p, s, guard)
			continue
		}
		later := s.after(guard)
		if !p.prover.Spend(overlapCost * len(later)) {
			return
		}
		first, found := firstHole(p, s, guard, later)
		// A broader guard that follows has the same holes, and is the one to move.
		standsForIt := func(r *opencode.Rule) bool {
			return r.Plain() && r.Effect == guard.Effect && intent.MayBeGuard(r.Resource) && covers(p.prover, r, guard)
		}
		if !found || slices.ContainsFunc(later, standsForIt) {
			continue
		}
		slices.Reverse(later)
		if last, found := firstHole(p, s, guard, later); found {
			reportHoles(p, first, last.opener)
		}
	}
}

// noteHoleInKind looks at a deny of a kind of file or of a folder, which holds no secrets.
// An allow of a folder, or of a kind of file, may well be its exception.
func noteHoleInKind(p *Pass, s *segment, deny *opencode.Rule) {
	if deny.Effect != policy.Deny || !intent.NamesKindOrFolder(deny.Resource) {
		return
	}
	for _, opener := range s.after(deny) {
		if !p.prover.Spend(overlapCost) {
			return
		}
		crosses := intent.MayCutAcross(p.contextOf(opener, opener.Action), deny.Resource, opener.Resource)
		if hole := holeIn(s, deny, opener); crosses && opener.Plain() && opener.Effect == policy.Allow && hole.isReal(p) {
			noteException(p, []reopening{hole})
			return
		}
	}
}

func holeIn(s *segment, guard, opener *opencode.Rule) reopening {
	requests := func() policy.Region { return policy.Within(guard.Scope).And(s.decidedBy(opener)) }
	return reopening{restriction: guard, opener: opener, requests: requests}
}

// firstHole returns the first of some rules that cuts into the guard.
func firstHole(p *Pass, s *segment, guard *opencode.Rule, rules []*opencode.Rule) (reopening, bool) {
	for _, opener := range rules {
		hole := holeIn(s, guard, opener)
		if opener.Plain() && isGuardAcross(p, guard, opener) && hole.isReal(p) {
			return hole, true
		}
	}
	return reopening{}, false
}

// reportHoles shows one hole, and the last allow that makes one.
func reportHoles(p *Pass, hole reopening, last *opencode.Rule) {
	guard := hole.restriction
	moved := "it"
	if hasExceptions(p, guard, last) {
		moved = "it and its exceptions"
	}
	f := finding.Finding{
		Message: fmt.Sprintf("%s does not hold everywhere: %s comes later, so %s", guard, hole.opener, hole.result(p)),
		Advice:  fmt.Sprintf("move %s after %s, since the last match wins", moved, last),
		Related: finding.Link(hole.opener.At(), "this rule wins"),
		Habit:   "guard",
	}
	if last != hole.opener {
		f.Related = append(f.Related, finding.Related{At: last.At(), Message: "and this is the last that does"})
	}
	if last.Layer == guard.Layer {
		f.Fix = putInForce(p, guard, last)
	}
	p.ReportRule(guard, f)
}
