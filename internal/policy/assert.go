package policy

import "slices"

// Violation is a request that gets an effect which it should not.
type Violation struct {
	Request
	Decision
}

// Violates reports whether some request of the scope gets an effect that is not
// among the permitted ones. It returns such a request.
func (p *Prover) Violates(a Access, scope *Scope, permitted []Effect) (Violation, Answer) {
	// The scope's own examples read best.
	for _, example := range scope.Examples() {
		decision := p.Decide(a, example)
		if decision.Effect != Unknown && !slices.Contains(permitted, decision.Effect) && scope.Contains(example) {
			return Violation{Request: example, Decision: decision}, Yes
		}
	}
	verdict := No
	for _, o := range slices.Backward(a.outcomes(&p.run)) {
		if slices.Contains(permitted, o.Effect) || !o.scope.MayOverlap(scope) {
			continue
		}
		request, answer := p.Find(Within(scope).And(o.region()))
		switch answer {
		case Yes:
			return Violation{Request: request, Decision: o.Decision}, Yes
		case Undecided:
			verdict = Undecided
		}
	}
	if p.run.exhausted() {
		verdict = Undecided
	}
	return Violation{}, verdict
}
