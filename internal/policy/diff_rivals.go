package policy

import (
	"iter"
	"slices"
)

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
		for i := range merged(s.rivalRuns(), s.other.Rules, wanted) {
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
	var runs [][]int
	add := func(l *List, from, to int) {
		if from >= min(to, len(l.Rules)) {
			return
		}
		for _, run := range l.candidates(s.entry.scope) {
			start, _ := slices.BinarySearch(run, from)
			end, _ := slices.BinarySearch(run, to)
			runs = append(runs, run[start:end])
		}
	}
	// The rule that starts the window is often alone in it, and then no index is built.
	first := s.window.first
	if first != NoRule {
		runs = append(runs, []int{first})
	}
	add(s.other.rivals, first+1, s.window.end)
	add(s.other.strays, max(first+1, s.window.end), len(s.other.Rules.Rules))
	return runs
}

// merged yields the indexes of some runs in ascending order. It passes over a run whose effect is not wanted.
func merged(runs [][]int, l *List, wanted func(Effect) bool) iter.Seq[int] {
	isSpent := func(run []int) bool { return len(run) == 0 || !wanted(l.Rules[run[0]].Effect) }
	return func(yield func(int) bool) {
		for runs = slices.DeleteFunc(runs, isSpent); len(runs) > 0; runs = slices.DeleteFunc(runs, isSpent) {
			earliest := 0
			for i, run := range runs {
				if run[0] < runs[earliest][0] {
					earliest = i
				}
			}
			if !yield(runs[earliest][0]) {
				return
			}
			runs[earliest] = runs[earliest][1:]
		}
	}
}
