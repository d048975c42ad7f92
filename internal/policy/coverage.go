package policy

// Coverage says what the later rules of a list do to one rule.
type Coverage struct {
	// Covered is Yes if the rule is the last match of no request.
	Covered Answer
	// Witness is a request of the rule and Winner the rule that decides it.
	// They show the worst that happens: the weakest effect other than the
	// rule's own, or its own if there is no other.
	Witness Request
	Winner  int
}

// Coverage examines rule i of the list.
func (p *Prover) Coverage(l *List, i int) Coverage {
	_, decidesSome := p.findAny(l.DecidedBy(i))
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
	// Nothing before a rule that covers this one by itself can win.
	first := i + 1
	if p.Covers(l.Rules[bySample.Winner].Scope, rule.Scope) == Yes {
		first = bySample.Winner
	}
	for _, effect := range Effects {
		if effect == rule.Effect {
			continue
		}
		if l.Rules[bySample.Winner].Effect == effect {
			break
		}
		if coverage := p.wonWith(effect, rule.Scope, l, first); coverage.Covered != No {
			return coverage
		}
	}
	return bySample
}

// wonWith looks for a request of the scope that a rule from first on decides with the effect.
func (p *Prover) wonWith(effect Effect, scope *Scope, l *List, first int) Coverage {
	overlapping := l.Overlapping(scope)
	p.run.spend(len(overlapping))
	for _, i := range overlapping {
		if i < first || l.Rules[i].Effect != effect {
			continue
		}
		witness, answer := p.Find(Within(scope).And(l.DecidedBy(i)))
		if answer != No {
			return Coverage{Covered: answer, Witness: witness, Winner: i}
		}
	}
	return Coverage{Covered: No}
}
