package policy

import (
	"index/suffixarray"
	"slices"
)

// Inside returns the ascending indexes, past one, of the rules that the scope may cover.
func (l *List) Inside(scope *Scope, after int) []int {
	found := slices.DeleteFunc(l.insideCandidates(scope, after), func(i int) bool {
		return i <= after || l.Rules[i].Effect == Unknown || !scope.mayCover(l.Rules[i].Scope)
	})
	slices.Sort(found)
	return slices.Compact(found)
}

// insideCandidates takes the fewer of the rules that overlap the scope, and those that
// spell out a piece of it. A pattern covers only patterns that spell out all its pieces.
func (l *List) insideCandidates(scope *Scope, after int) []int {
	runs := l.candidates(scope, after+1, len(l.Rules))
	count := 0
	for _, run := range runs {
		count += len(run)
	}
	if piece := longestPiece(scope.Resource.shortForm()); count > fewEnough && piece != "" && !scope.isJoint() {
		if holders := l.searchable().holding(piece, count); len(holders) < count {
			return holders
		}
	}
	return slices.Concat(runs...)
}

func longestPiece(pattern string) string {
	longest := ""
	for piece, rest := cutPiece(pattern); piece != ""; piece, rest = cutPiece(rest) {
		if len(piece) >= len(longest) {
			longest = piece
		}
	}
	return longest
}

// patternText is the resources of a list's rules as one text, in which any piece can be looked up.
type patternText struct {
	suffixes *suffixarray.Index
	// ends holds where each rule's resource ends.
	ends []int
	// joint are the rules whose pattern is for the action too, so that its text tells nothing.
	joint []int
}

func (l *List) searchable() *patternText {
	l.textOnce.Do(func() {
		var text []byte
		l.text = &patternText{}
		for i, rule := range l.Rules {
			text = append(text, rule.Resource.text...)
			l.text.ends = append(l.text.ends, len(text))
			if rule.isJoint() {
				l.text.joint = append(l.text.joint, i)
			}
		}
		l.text.suffixes = suffixarray.New(text)
	})
	return l.text
}

// holding returns the rule in which each occurrence of a piece starts, for up to so many, and the joint rules.
func (t *patternText) holding(piece string, most int) []int {
	found := t.suffixes.Lookup([]byte(piece), most)
	for i, offset := range found {
		found[i], _ = slices.BinarySearch(t.ends, offset+1)
	}
	return append(found, t.joint...)
}
