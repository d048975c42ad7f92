package policy

import "iter"

// rivals yields the outcomes of the other side that may give a request of the entry one of the
// wanted effects, in their order. It works only as far as it is read, and wanted may
// shrink meanwhile. So an entry that overlaps thousands of rules pays for the first few.
func (s *entrySearch) rivals(wanted func(Effect) bool) iter.Seq[outcome] {
	return func(yield func(outcome) bool) {
		offer := func(outcomes []outcome) bool {
			for _, rival := range outcomes {
				if s.run.spend(1) && wanted(rival.Effect) && s.mayShareRequests(rival) && !yield(rival) {
					return false
				}
			}
			return !s.Exhausted()
		}
		if !offer(s.other.byNoRule) {
			return
		}
		for i := range s.other.Rules.merged(s.rivalRuns(), wanted) {
			if !offer(s.other.byRule[i]) {
				return
			}
		}
	}
}

func (s *entrySearch) mayShareRequests(rival outcome) bool {
	tooEarly := rival.Gate == NoGate && rival.Index < s.window.first
	return !tooEarly && s.belongsHere(rival.Decision) &&
		rival.scope.MayOverlap(s.entry.scope) && rival.scope.MayOverlap(s.class.scope)
}

// rivalRuns returns the candidates within the window, in runs as List.candidates does.
func (s *entrySearch) rivalRuns() [][]int {
	first := s.window.first
	runs := s.other.rivals.candidates(s.entry.scope, first+1, s.window.end)
	strays := s.other.strays.candidates(s.entry.scope, max(first+1, s.window.end), len(s.other.Rules.Rules))
	// The rule that starts the window is often alone in it, and then no index is built.
	if first != NoRule {
		runs = append(runs, []int{first})
	}
	return append(runs, strays...)
}
