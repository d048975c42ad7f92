package policy

import "slices"

// side is one access of a diff, and which of its entries the other has too.
type side struct {
	Access
	outcomes []outcome
	// byRule holds the outcomes of each rule, and byNoRule those of policies and of no match.
	byRule    [][]outcome
	byNoRule  []outcome
	keptRules []bool
	keptGates bool

	// twins are the indexes of the rules whose scope the other side has too, in the
	// same order and with any known effect. The nth of one side belongs to the nth of the other.
	twins []int
	// rivals are the rules that the other side's changed entries are set against,
	// and strays those of them that have no twin. In both, every rule keeps its index.
	rivals, strays *List
}

func (p *Prover) newSide(a Access, keptRules, twinned []bool, keptGates bool) *side {
	s := &side{Access: a, outcomes: a.outcomes(&p.run), keptRules: keptRules, keptGates: keptGates}
	s.byRule = make([][]outcome, len(keptRules))
	for i, o := range s.outcomes {
		switch {
		case !o.isRule():
			s.byNoRule = append(s.byNoRule, o)
		case s.byRule[o.Index] == nil: // most rules have just one, which needs no copy
			s.byRule[o.Index] = s.outcomes[i : i+1 : i+1]
		default:
			s.byRule[o.Index] = append(s.byRule[o.Index], o)
		}
	}
	for i, hasTwin := range twinned {
		if hasTwin {
			s.twins = append(s.twins, i)
		}
	}
	s.rivals = a.Rules
	s.strays = a.Rules.only(func(i int) bool { return !twinned[i] })
	return s
}

// dropChangedRivals leaves only the kept rules as rivals.
func (s *side) dropChangedRivals() {
	isKept := func(i int) bool { return s.keptRules[i] }
	s.rivals = s.rivals.only(isKept)
	s.strays = s.strays.only(isKept)
}

// only returns the list in which the other rules keep their places, but never match.
func (l *List) only(keep func(index int) bool) *List {
	var rules []Rule
	for i := range l.Rules {
		if !keep(i) {
			continue
		}
		if rules == nil {
			rules = make([]Rule, len(l.Rules))
		}
		rules[i] = l.Rules[i]
	}
	return &List{Rules: rules, ignoresCase: l.ignoresCase}
}

// kept reports whether both sides have the entry that made a decision.
func (s *side) kept(d Decision) bool {
	if d.Gate != NoGate {
		return s.keptGates
	}
	return d.Index != NoRule && s.keptRules[d.Index]
}

// window is the rules of the other side that can win a request of an entry.
type window struct {
	// first is a rule that matches all the entry's requests, or NoRule. None before it can win one.
	first int
	// From end on, only strays can. Each other rule there has a twin after the entry.
	end int
}

// windowOn returns the window of one of this side's entries on the other side.
func (s *side) windowOn(other *side, entry Decision) window {
	w := window{first: NoRule, end: len(other.Rules.Rules)}
	if entry.Gate != NoGate {
		return w
	}
	next, hasTwin := slices.BinarySearch(s.twins, entry.Index)
	if hasTwin {
		w.first = other.twins[next]
		next++
	}
	if next < len(other.twins) {
		w.end = other.twins[next]
	}
	return w
}
