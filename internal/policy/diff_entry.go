package policy

import "slices"

// entrySearch looks for the effects that the other side gives to the requests
// of one action that one changed entry decides.
type entrySearch struct {
	*diffRun
	this, other *side
	entry       outcome
	class       actionClass
	window      window
	// region holds those requests.
	region Region
	// directions holds, for each change found, whether the other side is the weaker.
	directions []bool
}

func (s *entrySearch) reportChanges() {
	// Most old entries have none left, once the new ones have been compared.
	if s.this == s.before && !s.hasRival() {
		return
	}
	s.region = s.entry.region().And(s.class.region).And(s.made)
	sample, found := s.find(s.region)
	if !found {
		return
	}
	theirs := s.Decide(s.other.Access, sample)
	s.narrowWindow(theirs)
	if s.this == s.after && s.options.Overridden > 0 {
		s.reportOverridden()
	}
	if s.belongsHere(theirs) && s.needs(theirs.Effect) && !s.Exhausted() {
		s.report(sample, theirs)
	}
	if !slices.ContainsFunc(Effects, s.needs) {
		return
	}
	for rival := range s.rivals(s.needs) {
		s.tryRival(rival)
	}
}

// narrowWindow starts the window at the rule that decides one of the entry's requests, if that covers them all.
func (s *entrySearch) narrowWindow(theirs Decision) {
	if !theirs.isRule() || theirs.Index <= s.window.first {
		return
	}
	if s.Covers(s.other.Rules.Rules[theirs.Index].Scope, s.entry.scope) == Yes {
		s.window.first = theirs.Index
	}
}

func (s *entrySearch) hasRival() bool {
	for range s.rivals(s.needs) {
		return true
	}
	return false
}

// reportOverridden gives an example of each narrower restriction that the entry
// now beats. Those say more than the entry's own sample.
func (s *entrySearch) reportOverridden() {
	limit := len(s.changes) + s.options.Overridden
	for rival := range s.rivals(s.entry.Effect.Weaker) {
		if rival.isRule() && s.entry.scope.plainlyCovers(rival.scope) {
			s.tryRival(rival)
		}
		if len(s.changes) == limit {
			return
		}
	}
}

// tryRival reports a request that both the entry and the rival decide, if there is one.
func (s *entrySearch) tryRival(rival outcome) {
	request, found := s.find(rival.region().And(s.region))
	if found {
		s.report(request, rival.Decision)
	}
}

// belongsHere leaves pairs of two changed entries to the pass over the new side.
func (s *entrySearch) belongsHere(theirs Decision) bool {
	return s.this == s.after || s.other.kept(theirs)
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
	s.run.spend(changeCost)
	s.changes = append(s.changes, change)
	s.seen[s.transitionFor(theirs.Effect)] = true
	s.directions = append(s.directions, theirs.Effect.Weaker(s.entry.Effect))
}
