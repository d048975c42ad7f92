package analyzers

import (
	"fmt"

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
		if !guard.Plain() || !guard.Effect.Restricts() || !intent.MayBeGuard(guard.Resource) {
			continue
		}
		var holes []reopening
		for _, opener := range s.after(guard) {
			if !opener.Plain() || !isGuardAcross(p, guard, opener) {
				continue
			}
			requests := func() policy.Region { return policy.Within(guard.Scope).And(s.decidedBy(opener)) }
			if hole := (reopening{restriction: guard, opener: opener, requests: requests}); hole.isReal(p) {
				holes = append(holes, hole)
			}
		}
		if holes != nil {
			reportHoles(p, guard, holes)
		}
	}
}

func reportHoles(p *Pass, guard *opencode.Rule, holes []reopening) {
	first, last := holes[0], holes[len(holes)-1]
	f := finding.Finding{
		Message: fmt.Sprintf("%s does not hold everywhere: %s comes later, so %s",
			guard, first.opener, first.result(p)),
		Advice: fmt.Sprintf("move it after %s, since the last match wins", last.opener),
		Habit:  "guard",
	}
	if hasExceptions(p, guard, last.opener) {
		f.Advice = fmt.Sprintf("move it and its exceptions after %s, since the last match wins", last.opener)
	}
	for _, hole := range holes {
		f.Related = append(f.Related, finding.Related{At: hole.opener.At(), Message: "this rule wins"})
	}
	if last.opener.Layer == guard.Layer {
		f.Fix = putInForce(p, guard, last.opener)
	}
	p.ReportRule(guard, f)
}
