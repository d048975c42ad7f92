package policy

import (
	"slices"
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
	aligned := p.align(before.Rules.Rules, after.Rules.Rules)
	gatesKept := slices.EqualFunc(before.Gates, after.Gates, sameList)
	if len(aligned.edited()) == 0 && gatesKept && before.Unmatched == after.Unmatched {
		return nil, true
	}
	d := &diffRun{
		Prover:  p,
		options: options,
		actions: p.actionClasses(options.Actions, before.Rules, after.Rules),
		before:  p.newSide(before, aligned.keptBefore, gatesKept),
		after:   p.newSide(after, aligned.keptAfter, gatesKept),
		seen:    map[transition]bool{},
		decided: true,
	}
	if len(options.Ignore) > 0 {
		d.made = Outside(options.Ignore...)
	}
	// Two entries that both sides hold in the same order cannot each win the
	// same request, so every change involves an entry that was not kept.
	d.compareChangedEntries(d.after, d.before)
	d.compareChangedEntries(d.before, d.after)
	return d.changes, d.decided && !p.Exhausted()
}

// diffRun is one run of Diff.
type diffRun struct {
	*Prover
	options       DiffOptions
	before, after *side
	actions       []actionClass
	// made are the requests that are not ignored.
	made Region

	seen    map[transition]bool
	changes []Change
	decided bool
}

// transition is a kind of change, of which one example is enough.
type transition struct {
	action        string
	before, after Effect
}

// compareChangedEntries goes through the entries that only this side has.
func (d *diffRun) compareChangedEntries(this, other *side) {
	// The latest rules say most about a change, and the earliest about the whole.
	order := slices.Backward(this.outcomes)
	if d.options.Brief {
		order = slices.All(this.outcomes)
	}
	for _, entry := range order {
		if this.kept(entry.Decision) || d.Exhausted() {
			continue
		}
		for _, class := range d.actions {
			if !class.mayHold(entry.scope) {
				continue
			}
			region := entry.region().And(class.region).And(d.made)
			search := entrySearch{diffRun: d, this: this, other: other, entry: entry, class: class, region: region}
			search.run()
		}
	}
}

func (d *diffRun) find(region Region) (Request, bool) {
	request, answer := d.Find(region)
	d.decided = d.decided && answer != Undecided
	return request, answer == Yes
}

// entrySearch looks for the effects that the other side gives to the requests
// of one action that one changed entry decides.
type entrySearch struct {
	*diffRun
	this, other *side
	entry       outcome
	class       actionClass
	region      Region
	// directions holds, for each change found, whether the other side is the weaker.
	directions []bool
}

func (s *entrySearch) run() {
	sample, found := s.find(s.region)
	if !found {
		return
	}
	theirs := s.Decide(s.other.Access, sample)
	if s.belongsHere(theirs) && s.needs(theirs.Effect) && !s.Exhausted() {
		s.report(sample, theirs)
	}
	// No rule before one that covers the whole entry can win a request of it.
	first := NoRule
	if theirs.Gate == NoGate && theirs.Index != NoRule {
		if s.Covers(s.other.Rules.Rules[theirs.Index].Scope, s.entry.scope) == Yes {
			first = theirs.Index
		}
	}
	for _, effect := range []Effect{Allow, Ask, Deny, Unknown} {
		if s.needs(effect) {
			s.seek(effect, first)
		}
	}
}

// seek looks for a request to which the other side gives the effect, by a policy
// or by a rule from the index on.
func (s *entrySearch) seek(effect Effect, first int) {
	s.Spend(len(s.other.outcomes) / 2)
	for i := range s.other.outcomes {
		rival := &s.other.outcomes[i]
		tooEarly := rival.Gate == NoGate && rival.Index < first
		if rival.Effect != effect || tooEarly || !s.mayShareRequests(rival) {
			continue
		}
		if request, found := s.find(s.region.And(rival.region())); found {
			s.report(request, rival.Decision)
			return
		}
	}
}

func (s *entrySearch) mayShareRequests(rival *outcome) bool {
	return s.belongsHere(rival.Decision) && !s.followsEntry(rival.Decision) &&
		rival.scope.MayOverlap(s.entry.scope) && rival.scope.MayOverlap(s.class.scope)
}

// belongsHere leaves pairs of two changed entries to the pass over the new side.
func (s *entrySearch) belongsHere(theirs Decision) bool {
	return s.this == s.after || s.other.kept(theirs)
}

// followsEntry reports whether a rule also stands after the entry on the entry's
// own side. It then matches none of the requests that the entry decides.
func (s *entrySearch) followsEntry(theirs Decision) bool {
	if s.entry.Gate != NoGate || theirs.Gate != NoGate || !s.other.kept(theirs) {
		return false
	}
	return s.other.ranks[theirs.Index] >= s.this.ranks[max(s.entry.Index, 0)]
}

// needs reports whether a request with this effect on the other side would tell something new.
func (s *entrySearch) needs(theirs Effect) bool {
	switch {
	case theirs == s.entry.Effect:
		return false
	case !s.seen[s.transitionFor(theirs)]:
		return true
	default:
		return !s.options.Brief && !slices.Contains(s.directions, theirs.Weaker(s.entry.Effect))
	}
}

func (s *entrySearch) transitionFor(theirs Effect) transition {
	if s.this == s.before {
		return transition{action: s.class.name, before: s.entry.Effect, after: theirs}
	}
	return transition{action: s.class.name, before: theirs, after: s.entry.Effect}
}

func (s *entrySearch) report(request Request, theirs Decision) {
	change := Change{Request: request, Before: theirs, After: s.entry.Decision}
	if s.this == s.before {
		change = Change{Request: request, Before: s.entry.Decision, After: theirs, ByRemoval: true}
	}
	s.changes = append(s.changes, change)
	s.seen[s.transitionFor(theirs.Effect)] = true
	s.directions = append(s.directions, theirs.Effect.Weaker(s.entry.Effect))
}
