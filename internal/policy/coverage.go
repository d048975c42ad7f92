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
	switch _, answer := p.Find(l.DecidedBy(i)); answer {
	case Yes:
		return Coverage{Covered: No}
	case Undecided:
		return Coverage{Covered: Undecided}
	}
	rule := l.Rules[i]
	sample := rule.Sample()
	same := Coverage{Yes, sample, p.Decide(Access{Rules: l}, sample).Index}
	if same.Winner == NoRule {
		return Coverage{Covered: Undecided}
	}
	// Nothing before a rule that covers this one by itself can win.
	first := i + 1
	if p.Covers(l.Rules[same.Winner].Scope, rule.Scope) == Yes {
		first = same.Winner
	}
	for _, effect := range Effects {
		if effect == rule.Effect {
			continue
		}
		if l.Rules[same.Winner].Effect == effect {
			return same
		}
		p.run.spend((len(l.Rules) - first) / 2)
		for j := first; j < len(l.Rules); j++ {
			if later := l.Rules[j]; later.Effect != effect || !later.MayOverlap(rule.Scope) {
				continue
			}
			switch witness, answer := p.Find(Within(rule.Scope).And(l.DecidedBy(j))); answer {
			case Yes:
				return Coverage{Yes, witness, j}
			case Undecided:
				return Coverage{Covered: Undecided}
			}
		}
	}
	return same
}
