package policy

import "slices"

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
	// Overridden asks, for each new rule, for examples of up to so many narrower
	// restrictions that it beats. A rewrite of the whole list has examples enough without.
	Overridden int
}

// Diff returns what changed: a request for each action and pair of effects, and
// one for each changed entry and direction. It reports false if part of the
// comparison was undecided.
func (p *Prover) Diff(before, after Access, options DiffOptions) ([]Change, bool) {
	return p.diffAligned(before, after, p.align(before.Rules.Rules, after.Rules.Rules), options)
}

func (p *Prover) diffAligned(before, after Access, aligned alignment, options DiffOptions) ([]Change, bool) {
	edited := aligned.editCount()
	if edited == 0 && before.sameButForRules(after) {
		return nil, true
	}
	if edited > largestSmallEdit {
		options.Overridden = 0
	}
	gatesKept := slices.EqualFunc(before.Gates, after.Gates, sameList)
	twinned := p.alignScopes(before.Rules.Rules, after.Rules.Rules)
	d := &diffRun{
		Prover:  p,
		options: options,
		actions: p.actionClasses(options.Actions, before.Rules, after.Rules),
		before:  p.newSide(before, aligned.keptBefore, twinned.keptBefore, gatesKept),
		after:   p.newSide(after, aligned.keptAfter, twinned.keptAfter, gatesKept),
		seen:    map[transition]bool{},
		decided: true,
	}
	if len(options.Ignore) > 0 {
		d.made = Outside(options.Ignore...)
	}
	// Two entries that both sides hold in the same order cannot each win the
	// same request, so every change involves an entry that was not kept.
	d.compareChangedEntries(d.after, d.before)
	d.after.dropChangedRivals()
	d.compareChangedEntries(d.before, d.after)
	return d.changes, d.decided && !p.Exhausted()
}

// diffRun is one run of Diff.
type diffRun struct {
	*Prover
	options       DiffOptions
	before, after *side
	actions       actionClasses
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
		window := this.windowOn(other, entry.Decision)
		for _, class := range d.actions.holding(entry.scope) {
			search := entrySearch{diffRun: d, this: this, other: other, entry: entry, class: class, window: window}
			search.reportChanges()
		}
	}
}

func (d *diffRun) find(region Region) (Request, bool) {
	request, answer := d.Find(region)
	d.decided = d.decided && answer != Undecided
	return request, answer == Yes
}
