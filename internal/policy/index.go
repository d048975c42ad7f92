package policy

import (
	"iter"
	"sync"
)

// index sorts the rules of a list onto shelves, one for each way to write an action.
type index struct {
	byAction map[string]*shelf
	// unnamed are the shelves whose action has a wildcard, and that of the joint rules.
	unnamed []*shelf
}

// shelf is the rules that have one action. Its lookups are built on first use.
type shelf struct {
	// action is nil for joint rules.
	action *Pattern
	// indexes are those of the rules in their list, ascending.
	indexes []int
	pieces  func() *pieceTrie
	// ends has one lookup for each of the Effects.
	ends func() []*endIndex
}

func newIndex(rules []Rule) *index {
	x := &index{byAction: map[string]*shelf{}}
	for i, rule := range rules {
		if rule.Effect == Unknown {
			continue
		}
		key := jointKey
		if !rule.isJoint() {
			key = rule.Action.text
		}
		s := x.byAction[key]
		if s == nil {
			s = newShelf(rules, rule.Action)
			x.byAction[key] = s
			if !s.isNamed() {
				x.unnamed = append(x.unnamed, s)
			}
		}
		s.indexes = append(s.indexes, i)
	}
	return x
}

// jointKey stands for the joint rules among the actions. No normalized pattern has a backslash.
const jointKey = `\`

func (s *shelf) isNamed() bool { return s.action != nil && s.action.IsLiteral() }

func newShelf(rules []Rule, action *Pattern) *shelf {
	s := &shelf{action: action}
	s.pieces = sync.OnceValue(func() *pieceTrie { return newPieceTrie(rules, s.indexes) })
	s.ends = sync.OnceValue(func() []*endIndex { return newEndIndexes(rules, s.indexes) })
	return s
}

// shelvesFor yields the shelves whose rules can match a request of the action.
func (x *index) shelvesFor(action string, m *meter) iter.Seq[*shelf] {
	return func(yield func(*shelf) bool) {
		if s := x.byAction[action]; s != nil && s.isNamed() && !yield(s) {
			return
		}
		for _, s := range x.unnamed {
			fits := s.action == nil || s.action.matchWithin(action, m)
			if fits && !yield(s) {
				return
			}
		}
	}
}

// shelvesOverlapping yields, in no order, the shelves whose rules may share an action with the scope.
func (x *index) shelvesOverlapping(scope *Scope) iter.Seq[*shelf] {
	if !scope.isJoint() && scope.Action.IsLiteral() {
		return x.shelvesFor(scope.Action.text, nil)
	}
	return func(yield func(*shelf) bool) {
		for _, s := range x.byAction {
			mayShare := s.action == nil || scope.isJoint() || s.action.mayOverlap(scope.Action)
			if mayShare && !yield(s) {
				return
			}
		}
	}
}
