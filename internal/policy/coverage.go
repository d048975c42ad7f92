package policy

// Coverage says what the later rules of a list do to one rule.
type Coverage struct {
	// Covered is Yes if the rule is the last match of no request.
	Covered Answer
	// Witness is a request of the rule and Winner the rule that decides it.
	// The winner covers the rule by itself, if a typical request has such a one.
	// Next come rules of the rule's own effect that cover it together. Otherwise
	// it shows the worst that happens: the weakest effect other than the rule's own.
	Witness Request
	Winner  int
}

// Coverage examines rule i of the list.
func (p *Prover) Coverage(l *List, i int) Coverage {
	_, decidesSome := p.FindAny(l.DecidedBy(i))
	if decidesSome != No {
		return Coverage{Covered: decidesSome.not()}
	}
	rule := l.Rules[i]
	sample := rule.Sample()
	bySample := Coverage{Covered: Yes, Witness: sample, Winner: p.Decide(Access{Rules: l}, sample).Index}
	if bySample.Winner == NoRule {
		return Coverage{Covered: Undecided}
	}
	bySample.Witness = p.readable(sample, Within(rule.Scope).And(l.DecidedBy(bySample.Winner)))
	// What follows a complete cover is an exception to that cover, and says nothing of this rule.
	winner := l.Rules[bySample.Winner]
	if p.Covers(winner.Scope, rule.Scope) == Yes || winner.Effect == rule.Effect && p.isRepeated(l, i) {
		return bySample
	}
	for _, effect := range Effects {
		if effect == rule.Effect {
			continue
		}
		if winner.Effect == effect {
			break
		}
		if coverage := p.wonWith(effect, rule.Scope, l, i); coverage.Covered != No {
			return coverage
		}
	}
	return bySample
}

// isRepeated reports whether later rules of its own effect cover rule i.
func (p *Prover) isRepeated(l *List, i int) bool {
	rule := l.Rules[i]
	var alike []*Scope
	for j := range l.OverlappingAfter(rule.Scope, i) {
		if l.Rules[j].Effect == rule.Effect {
			alike = append(alike, l.Rules[j].Scope)
		}
	}
	_, escapes := p.FindAny(Within(rule.Scope).And(Outside(alike...)))
	return escapes == No
}

// wonWith looks for a request of the scope that a rule past an index decides with the effect.
func (p *Prover) wonWith(effect Effect, scope *Scope, l *List, after int) Coverage {
	for i := range l.OverlappingAfter(scope, after) {
		if l.Rules[i].Effect != effect {
			continue
		}
		witness, answer := p.Find(Within(scope).And(l.DecidedBy(i)))
		if answer != No {
			return Coverage{Covered: answer, Witness: witness, Winner: i}
		}
	}
	return Coverage{Covered: No}
}
