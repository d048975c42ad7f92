package policy

import "slices"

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
	if s.this == s.after && s.options.Overridden > 0 {
		s.reportOverridden(s.rivals(theirs))
	}
	if s.belongsHere(theirs) && s.needs(theirs.Effect) && !s.Exhausted() {
		s.report(sample, theirs)
	}
	if !slices.ContainsFunc(Effects, s.needs) {
		return
	}
	for _, rival := range s.rivals(theirs) {
		if s.needs(rival.Effect) {
			s.tryRival(rival)
		}
	}
}

// rivals returns the outcomes of the other side that may give another effect to a
// request of the entry. One request of it is known to get the decision.
func (s *entrySearch) rivals(known Decision) []*outcome {
	// No rule before one that covers the whole entry can win a request of it.
	first := NoRule
	if known.Gate == NoGate && known.Index != NoRule {
		if s.Covers(s.other.Rules.Rules[known.Index].Scope, s.entry.scope) == Yes {
			first = known.Index
		}
	}
	rivals := s.other.outcomesWithin(s.entry.scope)
	s.Spend(len(rivals))
	return slices.DeleteFunc(rivals, func(rival *outcome) bool {
		tooEarly := rival.Gate == NoGate && rival.Index < first
		return tooEarly || rival.Effect == s.entry.Effect || !s.mayShareRequests(rival)
	})
}

func (s *entrySearch) mayShareRequests(rival *outcome) bool {
	return s.belongsHere(rival.Decision) && !s.followsEntry(rival.Decision) && rival.scope.MayOverlap(s.class.scope)
}

// reportOverridden gives an example of each narrower restriction that the entry
// now beats. Those say more than the entry's own sample.
func (s *entrySearch) reportOverridden(rivals []*outcome) {
	reported := 0
	for _, rival := range rivals {
		if reported == s.options.Overridden {
			return
		}
		beaten := s.entry.Effect.Weaker(rival.Effect) && rival.Gate == NoGate && rival.Index != NoRule
		if beaten && s.entry.scope.plainlyCovers(rival.scope) && s.tryRival(rival) {
			reported++
		}
	}
}

// tryRival reports a request that both the entry and the rival decide, if there is one.
func (s *entrySearch) tryRival(rival *outcome) bool {
	request, found := s.find(rival.region().And(s.region))
	if found {
		s.report(request, rival.Decision)
	}
	return found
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
