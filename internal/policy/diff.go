package policy

import (
	"slices"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// Change is a request whose effect differs between two accesses.
type Change struct {
	Request
	Before, After Decision
	// ByRemoval is set when the entry behind Before was removed or moved, and
	// the one behind After was there all along.
	ByRemoval bool
}

// Widens reports whether the change lets more through.
func (c Change) Widens() bool { return c.After.Effect.Weaker(c.Before.Effect) }

// DiffOptions narrows and splits a comparison.
type DiffOptions struct {
	// Actions are reported one by one where a wildcard action covers them, as
	// are all the actions that a rule spells out.
	Actions []string
	// Ignore holds requests that are never made.
	Ignore []*Scope
	// Brief asks for one change per action and pair of effects, not per rule.
	Brief bool
}

// Diff returns what changed: a request for each action and pair of effects, and
// one for each changed entry and direction. It reports false if part of the
// comparison was undecided.
func (p *Prover) Diff(before, after Access, options DiffOptions) ([]Change, bool) {
	keptBefore, keptAfter := p.align(before.Rules.Rules, after.Rules.Rules)
	sameGates := slices.EqualFunc(before.Gates, after.Gates, func(a, b *List) bool { return sameRules(a.Rules, b.Rules) })
	if sameGates && !slices.Contains(keptBefore, false) && !slices.Contains(keptAfter, false) && before.Unmatched == after.Unmatched {
		return nil, true
	}
	d := &differ{Prover: p, options: options, decided: true, seen: map[transition]bool{}}
	d.actions = p.actionClasses(options.Actions, before.Rules, after.Rules)
	d.before = newSide(before, &p.run, keptBefore, sameGates)
	d.after = newSide(after, &p.run, keptAfter, sameGates)
	if len(options.Ignore) > 0 {
		d.made = Outside(options.Ignore...)
	}
	// Two entries that both sides hold in the same order cannot each win the
	// same request, so every change involves an entry that was not kept.
	d.compare(&d.after, &d.before, false)
	d.compare(&d.before, &d.after, true)
	return d.changes, d.decided && !p.run.exhausted()
}

type side struct {
	Access
	outcomes  []outcome
	keptRules []bool
	keptGates bool
	// ranks holds, for each rule, how many kept ones come before it.
	ranks []int
}

func newSide(a Access, m *meter, keptRules []bool, keptGates bool) side {
	s := side{a, a.outcomes(m), keptRules, keptGates, make([]int, len(keptRules)+1)}
	for i, kept := range keptRules {
		if s.ranks[i+1] = s.ranks[i]; kept {
			s.ranks[i+1]++
		}
	}
	return s
}

func (s *side) kept(d Decision) bool {
	if d.Gate != NoGate {
		return s.keptGates
	}
	return d.Index != NoRule && s.keptRules[d.Index]
}

type transition struct {
	action        string
	before, after Effect
}

// actionClass is one named action or, with no name, all the others.
type actionClass struct {
	name   string
	scope  *Scope
	region Region
}

type differ struct {
	*Prover
	options       DiffOptions
	before, after side
	actions       []actionClass
	made          Region
	seen          map[transition]bool
	changes       []Change
	decided       bool
}

func (d *differ) compare(this, other *side, thisIsBefore bool) {
	// The latest rules say most about a change, and the earliest about the whole.
	order := slices.Backward(this.outcomes)
	if d.options.Brief {
		order = slices.All(this.outcomes)
	}
	for _, o := range order {
		if this.kept(o.Decision) || d.run.exhausted() {
			continue
		}
		for _, class := range d.actions {
			if class.name == "" && o.scope.Action != nil && o.scope.Action.IsLiteral() || !o.scope.MayOverlap(class.scope) {
				continue
			}
			region := o.region().And(class.region).And(d.made)
			if sample, ok := d.find(region); ok {
				d.compareRegion(o, class, region, sample, this, other, thisIsBefore)
			}
		}
	}
}

// compareRegion looks for the effects that the other side gives to a region.
func (d *differ) compareRegion(o outcome, class actionClass, region Region, sample Request, this, other *side, thisIsBefore bool) {
	var reported []bool // the directions that this entry has a change for
	needed := func(effect Effect) bool {
		if effect == o.Effect {
			return false
		}
		t := transition{class.name, effect, o.Effect}
		if thisIsBefore {
			t.before, t.after = t.after, t.before
		}
		return !d.seen[t] || !d.options.Brief && !slices.Contains(reported, effect.Weaker(o.Effect))
	}
	report := func(request Request, theirs Decision) {
		change := Change{Request: request, Before: theirs, After: o.Decision}
		if thisIsBefore {
			change = Change{request, o.Decision, theirs, true}
		}
		d.seen[transition{class.name, change.Before.Effect, change.After.Effect}] = true
		d.changes = append(d.changes, change)
		reported = append(reported, theirs.Effect.Weaker(o.Effect))
	}
	// Pairs of two changed entries belong to the pass over the new side.
	counts := func(theirs Decision) bool { return !thisIsBefore || other.kept(theirs) }

	theirs := d.Decide(other.Access, sample)
	if counts(theirs) && needed(theirs.Effect) && !d.run.exhausted() {
		report(sample, theirs)
	}
	// No rule before one that covers the whole entry can win a request of it.
	first := NoRule
	if theirs.Gate == NoGate && theirs.Index != NoRule && d.Covers(other.Rules.Rules[theirs.Index].Scope, o.scope) == Yes {
		first = theirs.Index
	}
	// A kept rule that follows the entry on its own side shares no request with it.
	follows := func(q Decision) bool {
		return o.Gate == NoGate && q.Gate == NoGate && other.kept(q) && other.ranks[q.Index] >= this.ranks[max(o.Index, 0)]
	}
	for _, effect := range []Effect{Allow, Ask, Deny, Unknown} {
		if !needed(effect) {
			continue
		}
		d.run.spend(len(other.outcomes) / 2)
		for i := range other.outcomes {
			q := &other.outcomes[i]
			if q.Effect != effect || q.Gate == NoGate && q.Index < first || !counts(q.Decision) || follows(q.Decision) ||
				!q.scope.MayOverlap(o.scope) || !q.scope.MayOverlap(class.scope) {
				continue
			}
			if request, ok := d.find(region.And(q.region())); ok {
				report(request, q.Decision)
				break
			}
		}
	}
}

func (d *differ) find(region Region) (Request, bool) {
	request, answer := d.Find(region)
	d.decided = d.decided && answer != Undecided
	return request, answer == Yes
}

func (p *Prover) actionClasses(known []string, lists ...*List) []actionClass {
	names := slices.Clone(known)
	for _, list := range lists {
		for _, rule := range list.Rules {
			if rule.Action.IsLiteral() {
				names = append(names, rule.Action.text)
			}
		}
	}
	var classes []actionClass
	var named []*Scope
	seen := map[string]bool{}
	for _, name := range names {
		if !seen[name] {
			seen[name] = true
			scope := p.ActionScope(restore(name))
			named = append(named, scope)
			classes = append(classes, actionClass{":" + name, scope, Within(scope)})
		}
	}
	return append(classes, actionClass{"", Everything, Outside(named...)})
}

func sameRules(a, b []Rule) bool {
	return slices.EqualFunc(a, b, func(x, y Rule) bool { return x.Effect == y.Effect && x.Key() == y.Key() })
}

// align marks the rules of a subsequence that both lists have in common.
func (p *Prover) align(before, after []Rule) (keptBefore, keptAfter []bool) {
	encode := func(rules []Rule) []rune {
		runes := make([]rune, len(rules))
		for i, rule := range rules {
			runes[i] = surrogateShift + rune(4*p.number(rule.Scope)+slices.Index(Effects, rule.Effect))
		}
		return runes
	}
	for _, part := range diffmatchpatch.New().DiffMainRunes(encode(before), encode(after), false) {
		for range part.Text {
			if part.Type != diffmatchpatch.DiffInsert {
				keptBefore = append(keptBefore, part.Type == diffmatchpatch.DiffEqual)
			}
			if part.Type != diffmatchpatch.DiffDelete {
				keptAfter = append(keptAfter, part.Type == diffmatchpatch.DiffEqual)
			}
		}
	}
	return keptBefore, keptAfter
}
