package policy

import (
	"slices"
	"strings"
	"sync"
)

// NoRule is the index given when no rule matches.
const NoRule = -1

// Rule gives an effect to the requests of a scope.
type Rule struct {
	*Scope
	Effect Effect
}

// List is an ordered list of rules, in which the last match wins. A rule whose
// effect is Unknown keeps its place but never matches.
type List struct {
	Rules []Rule
	// ignoresCase is set if any rule does. Then all of them must, or be in lower case.
	ignoresCase bool
	// parts, if there are any, are lists that make up this one, and decide for it.
	parts []*List

	indexOnce sync.Once
	index     *index
	textOnce  sync.Once
	text      *patternText
}

// NewList returns the list of the rules.
func NewList(rules []Rule) *List {
	ignoresCase := slices.ContainsFunc(rules, func(r Rule) bool { return r.Resource.ignoresCase })
	return &List{Rules: rules, ignoresCase: ignoresCase}
}

// shortList is how many rules are tried faster one by one than through an index.
const shortList = 12

// Stretch is a part of a list that other lists have too.
type Stretch struct {
	Start int
	// List holds just the rules from there on that are shared.
	List *List
}

// NewSharingList returns the list of the rules. For each stretch it uses that one's index, so that
// many lists need only one. The stretches must ascend. One that has other rules is passed over.
func NewSharingList(rules []Rule, stretches []Stretch) *List {
	l := NewList(rules)
	done := 0
	for _, stretch := range stretches {
		end := stretch.Start + len(stretch.List.Rules)
		if slices.Equal(rules[stretch.Start:end], stretch.List.Rules) {
			l.parts = append(l.parts, NewList(rules[done:stretch.Start]), stretch.List)
			done = end
		}
	}
	if l.parts != nil {
		l.parts = append(l.parts, NewList(rules[done:]))
	}
	return l
}

func (l *List) indexed() *index {
	l.indexOnce.Do(func() { l.index = newIndex(l.Rules) })
	return l.index
}

// Last returns the index of the last rule that matches, or NoRule.
func (l *List) Last(r Request) int { return l.last(r.normalized(), NoRule, nil) }

// last returns the last matching rule past index after, or NoRule. Once the
// meter, if there is one, has run out, the answer means nothing.
func (l *List) last(normalized Request, after int, m *meter) int {
	if l.ignoresCase {
		normalized = Request{Action: strings.ToLower(normalized.Action), Resource: strings.ToLower(normalized.Resource)}
	}
	switch {
	case len(l.Rules)-1-after <= shortList:
		return l.lastByScan(normalized, after, m)
	case l.parts != nil:
		return l.lastInParts(normalized, after, m)
	default:
		return l.lastByIndex(normalized, after, m)
	}
}

func (l *List) lastByScan(normalized Request, after int, m *meter) int {
	for i := len(l.Rules) - 1; i > after; i-- {
		rule := l.Rules[i]
		if rule.Effect != Unknown && rule.contains(normalized, m) {
			return i
		}
	}
	return NoRule
}

func (l *List) lastInParts(normalized Request, after int, m *meter) int {
	start := len(l.Rules)
	for _, part := range slices.Backward(l.parts) {
		start -= len(part.Rules)
		if i := part.last(normalized, max(after-start, NoRule), m); i != NoRule {
			return start + i
		}
	}
	return NoRule
}

func (l *List) lastByIndex(normalized Request, after int, m *meter) int {
	search := lookup{rules: l.Rules, meter: m, best: after}
	for s := range l.indexed().shelvesFor(normalized.Action, m) {
		search.text = normalized.Resource
		if s.action == nil {
			search.text = normalized.joint()
		}
		search.among(s.pieces())
	}
	if search.best == after {
		return NoRule
	}
	return search.best
}
