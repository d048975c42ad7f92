package policy

import (
	"iter"
	"slices"
)

// Overlapping returns the ascending indexes of the rules that may decide a
// request of the scope. It takes no scan of the list.
func (l *List) Overlapping(scope *Scope) []int {
	return slices.Collect(l.OverlappingAfter(scope, NoRule))
}

// OverlappingAfter yields those past an index. It works only as far as it is read.
func (l *List) OverlappingAfter(scope *Scope, after int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range l.merged(l.candidates(scope, after+1, len(l.Rules)), func(Effect) bool { return true }) {
			if l.Rules[i].MayOverlap(scope) && !yield(i) {
				return
			}
		}
	}
}

// candidates returns runs of indexes from one up to another, which hold every rule there that
// may decide a request of the scope. Each run ascends, and its rules have one effect.
func (l *List) candidates(scope *Scope, from, to int) [][]int {
	if from >= min(to, len(l.Rules)) {
		return nil
	}
	var runs [][]int
	for s := range l.indexed().shelvesOverlapping(scope) {
		resource := scope.Resource
		if s.action == nil || scope.isJoint() {
			resource = Everything.Resource
		}
		for _, ends := range s.ends() {
			runs = append(runs, ends.candidates(resource)...)
		}
	}
	for i, run := range runs {
		start, _ := slices.BinarySearch(run, from)
		end, _ := slices.BinarySearch(run, to)
		runs[i] = run[start:end]
	}
	return runs
}

// merged yields the indexes of some runs in ascending order. It drops a run once its effect is not wanted.
func (l *List) merged(runs [][]int, wanted func(Effect) bool) iter.Seq[int] {
	return func(yield func(int) bool) {
		runs = slices.DeleteFunc(runs, func(run []int) bool { return len(run) == 0 })
		// The runs stay sorted by their first index.
		byStart := func(a, b []int) int { return a[0] - b[0] }
		slices.SortFunc(runs, byStart)
		for len(runs) > 0 {
			run := runs[0]
			isWanted := wanted(l.Rules[run[0]].Effect)
			if isWanted && !yield(run[0]) {
				return
			}
			if !isWanted || len(run) == 1 {
				runs = runs[1:]
				continue
			}
			at, _ := slices.BinarySearchFunc(runs[1:], run[1:], byStart)
			copy(runs, runs[1:at+1])
			runs[at] = run[1:]
		}
	}
}
