package policy

import "slices"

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
	// kept is how many of each are set.
	kept int
}

// editCount is how many rules of both lists were added, removed or moved.
func (a alignment) editCount() int { return len(a.before) + len(a.after) - 2*a.kept }

// edited returns those rules.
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

// alignScopes aligns two lists by their scopes, whatever the effects are.
func (p *Prover) alignScopes(before, after []Rule) alignment {
	return p.align(withOneEffect(before), withOneEffect(after))
}

func withOneEffect(rules []Rule) []Rule {
	rules = slices.Clone(rules)
	for i := range rules {
		if rules[i].Effect != Unknown {
			rules[i].Effect = Allow
		}
	}
	return rules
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
		a.kept++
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
	// Equal rules of the first list form a chain. Both hold an index plus one, so zero ends it.
	first := make(map[int]int, len(before))
	next := make([]int, len(before))
	for i, rule := range slices.Backward(before) {
		number := p.ruleNumber(rule)
		next[i] = first[number]
		first[number] = i + 1
	}
	matches := make([]match, 0, min(len(before), len(after)))
	for j, rule := range after {
		number := p.ruleNumber(rule)
		if i := first[number] - 1; i >= 0 {
			matches = append(matches, match{before: i, after: j})
			first[number] = next[i]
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
