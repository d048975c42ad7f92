package policy

import (
	"slices"
)

// side is one access of a diff, and which of its entries the other has too.
type side struct {
	Access
	outcomes []outcome
	// byRule holds the outcomes of each rule, and byNoRule those of policies and of no match.
	byRule   [][]*outcome
	byNoRule []*outcome
	// rivalRules are the rules that the other side's changed entries are set against.
	rivalRules *List
	keptRules  []bool
	keptGates  bool
	// ranks holds, for each rule, how many kept ones come before it.
	ranks []int
}

func (p *Prover) newSide(a Access, keptRules []bool, keptGates bool) *side {
	ranks := make([]int, len(keptRules)+1)
	for i, kept := range keptRules {
		ranks[i+1] = ranks[i]
		if kept {
			ranks[i+1]++
		}
	}
	s := &side{Access: a, outcomes: a.outcomes(&p.run), keptRules: keptRules, keptGates: keptGates, ranks: ranks}
	s.rivalRules = a.Rules
	s.byRule = make([][]*outcome, len(keptRules))
	for i := range s.outcomes {
		o := &s.outcomes[i]
		if o.Gate == NoGate && o.Index != NoRule {
			s.byRule[o.Index] = append(s.byRule[o.Index], o)
		} else {
			s.byNoRule = append(s.byNoRule, o)
		}
	}
	return s
}

// onlyKept returns the rules as a list in which no changed one matches.
func (s *side) onlyKept() *List {
	rules := slices.Clone(s.Rules.Rules)
	for i, kept := range s.keptRules {
		if !kept {
			rules[i].Effect = Unknown
		}
	}
	return NewList(rules)
}

// outcomesWithin returns the outcomes that a request of the scope may have.
func (s *side) outcomesWithin(scope *Scope) []*outcome {
	within := slices.DeleteFunc(slices.Clone(s.byNoRule), func(o *outcome) bool { return !o.scope.MayOverlap(scope) })
	for _, i := range s.rivalRules.Overlapping(scope) {
		within = append(within, s.byRule[i]...)
	}
	return within
}

// kept reports whether both sides have the entry that made a decision.
func (s *side) kept(d Decision) bool {
	if d.Gate != NoGate {
		return s.keptGates
	}
	return d.Index != NoRule && s.keptRules[d.Index]
}

func sameList(a, b *List) bool { return slices.EqualFunc(a.Rules, b.Rules, sameRule) }

func sameRule(a, b Rule) bool { return a.Effect == b.Effect && a.Key() == b.Key() }

// ruleNumber returns a number above zero, the same for all equal rules.
func (p *Prover) ruleNumber(rule Rule) int {
	const effectsWithUnknown = 4
	return effectsWithUnknown*p.number(rule.Scope) + slices.Index(Effects, rule.Effect)
}

// commonTail returns how many rules end both lists.
func commonTail(a, b []Rule) int {
	count := 0
	for count < min(len(a), len(b)) && sameRule(a[len(a)-1-count], b[len(b)-1-count]) {
		count++
	}
	return count
}

// alignment marks the rules that two lists both hold, in the same order.
type alignment struct {
	before, after         []Rule
	keptBefore, keptAfter []bool
}

// edited returns the rules of both lists that were added, removed or moved.
func (a alignment) edited() []Rule {
	var rules []Rule
	collect := func(list []Rule, kept []bool) {
		for i, rule := range list {
			if !kept[i] {
				rules = append(rules, rule)
			}
		}
	}
	collect(a.before, a.keptBefore)
	collect(a.after, a.keptAfter)
	return rules
}

// match is the index of one rule in each list.
type match struct {
	before, after int
	// previous is the match before it in a run.
	previous *match
}

func (p *Prover) align(before, after []Rule) alignment {
	a := alignment{
		before:     before,
		after:      after,
		keptBefore: make([]bool, len(before)),
		keptAfter:  make([]bool, len(after)),
	}
	keep := func(i, j int) {
		a.keptBefore[i] = true
		a.keptAfter[j] = true
	}
	for range commonTail(before, after) {
		before = before[:len(before)-1]
		after = after[:len(after)-1]
		keep(len(before), len(after))
	}
	head := 0
	for head < min(len(before), len(after)) && sameRule(before[head], after[head]) {
		keep(head, head)
		head++
	}
	for m := longestRun(p.matches(before[head:], after[head:])); m != nil; m = m.previous {
		keep(head+m.before, head+m.after)
	}
	return a
}

// matches pairs the equal rules of two lists, the first with the first and so
// on. They come in the order of the second list.
func (p *Prover) matches(before, after []Rule) []match {
	places := map[int][]int{}
	for i, rule := range before {
		number := p.ruleNumber(rule)
		places[number] = append(places[number], i)
	}
	var matches []match
	for j, rule := range after {
		number := p.ruleNumber(rule)
		if left := places[number]; len(left) > 0 {
			matches = append(matches, match{before: left[0], after: j})
			places[number] = left[1:]
		}
	}
	return matches
}

// longestRun links the most matches that are in order in the first list too, and
// returns the last of them. Unlike a text diff, it is not quadratic on a shuffled list.
func longestRun(matches []match) *match {
	// ends holds, for each length, the run that ends earliest.
	var ends []*match
	for i := range matches {
		m := &matches[i]
		length, _ := slices.BinarySearchFunc(ends, m.before, func(end *match, at int) int { return end.before - at })
		if length > 0 {
			m.previous = ends[length-1]
		}
		if length == len(ends) {
			ends = append(ends, m)
		}
		ends[length] = m
	}
	if len(ends) == 0 {
		return nil
	}
	return ends[len(ends)-1]
}
