package policy

import (
	"encoding/binary"
	"slices"

	"ocvet/internal/lazy"
)

// Differ makes many diffs that have one edit in common, as when a thousand
// projects sit on one global config. It leaves out the rules that have no
// bearing on the edit. What is left is mostly the same, and is compared once.
type Differ struct {
	prover  *Prover
	options DiffOptions
	done    map[string]diffResult
}

type diffResult struct {
	changes []Change
	decided bool
}

// NewDiffer returns a differ that spends the prover's budget.
func NewDiffer(prover *Prover, options DiffOptions) *Differ {
	return &Differ{prover: prover, options: options, done: map[string]diffResult{}}
}

const (
	// largestSmallEdit is how many rules an edit may touch for the rest to be worth sifting.
	largestSmallEdit = 64
	// mostRounds is how often an excerpt may grow before the whole lists are compared.
	mostRounds = 8
)

// Diff is Prover.Diff.
//
// The rules that end both lists can only hide a change, never make one. So they
// are left out at first, and one is put back only if it hides an example.
func (d *Differ) Diff(before, after Access) ([]Change, bool) {
	aligned := d.prover.align(before.Rules.Rules, after.Rules.Rules)
	isSmall := aligned.editCount() > 0 && aligned.editCount() <= largestSmallEdit
	if !isSmall || !before.sameButForRules(after) {
		return d.prover.diffAligned(before, after, aligned, d.options)
	}
	edited := aligned.edited()
	tail := commonTail(before.Rules.Rules, after.Rules.Rules)
	was := newExcerpt(before, tail, edited)
	now := newExcerpt(after, tail, edited)
	for range mostRounds {
		result := d.diffExcerpts(was, now)
		hiders := now.hiders(result.changes)
		if len(hiders) == 0 {
			return renumbered(result.changes, was, now), result.decided
		}
		was.putBack(hiders)
		now.putBack(hiders)
	}
	return d.prover.diffAligned(before, after, aligned, d.options)
}

func (d *Differ) diffExcerpts(was, now *excerpt) diffResult {
	before := was.rules()
	after := now.rules()
	return lazy.Remember(d.done, d.keyOf(was.whole, before, after), func() diffResult {
		changes, decided := d.prover.Diff(was.whole.with(before), now.whole.with(after), d.options)
		return diffResult{changes: changes, decided: decided}
	})
}

// keyOf is the same for all diffs of the same two lists behind the same gates.
func (d *Differ) keyOf(shared Access, before, after []Rule) string {
	lists := [][]Rule{before, after}
	for _, gate := range shared.Gates {
		lists = append(lists, gate.Rules)
	}
	key := []byte(shared.Unmatched)
	for _, list := range lists {
		key = append(key, 0)
		for _, rule := range list {
			key = binary.AppendUvarint(key, uint64(d.prover.ruleNumber(rule)))
		}
	}
	return string(key)
}

func (a Access) sameButForRules(other Access) bool {
	return a.Unmatched == other.Unmatched && slices.EqualFunc(a.Gates, other.Gates, sameList)
}

func (a Access) with(rules []Rule) Access {
	a.Rules = NewList(rules)
	return a
}

// excerpt is some of the rules of an access.
type excerpt struct {
	whole Access
	// indexes are those of the rules, ascending.
	indexes []int
	// tailStart is where the rules start that end the other list too.
	tailStart int
}

// newExcerpt takes the rules before the tail that may share a request with an edited one.
func newExcerpt(whole Access, tail int, edited []Rule) *excerpt {
	e := &excerpt{whole: whole, tailStart: len(whole.Rules.Rules) - tail}
	for i, rule := range whole.Rules.Rules[:e.tailStart] {
		if slices.ContainsFunc(edited, func(other Rule) bool { return rule.MayOverlap(other.Scope) }) {
			e.indexes = append(e.indexes, i)
		}
	}
	return e
}

func (e *excerpt) rules() []Rule {
	rules := make([]Rule, len(e.indexes))
	for i, index := range e.indexes {
		rules[i] = e.whole.Rules.Rules[index]
	}
	return rules
}

// hiders returns the places in the tail of the rules that decide one of the requests.
func (e *excerpt) hiders(changes []Change) []int {
	var places []int
	for _, change := range changes {
		request := change.normalized()
		for place, rule := range e.whole.Rules.Rules[e.tailStart:] {
			if rule.Effect != Unknown && rule.contains(request, nil) {
				places = append(places, place)
			}
		}
	}
	return places
}

func (e *excerpt) putBack(places []int) {
	for _, place := range places {
		e.indexes = append(e.indexes, e.tailStart+place)
	}
	slices.Sort(e.indexes)
	e.indexes = slices.Compact(e.indexes)
}

// renumbered gives the decisions of two excerpts the indexes of the whole lists.
func renumbered(changes []Change, was, now *excerpt) []Change {
	changes = slices.Clone(changes)
	for i := range changes {
		was.renumber(&changes[i].Before)
		now.renumber(&changes[i].After)
	}
	return changes
}

func (e *excerpt) renumber(d *Decision) {
	if d.isRule() {
		d.Index = e.indexes[d.Index]
	}
}
