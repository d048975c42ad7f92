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

	mu      sync.Mutex
	buckets map[string]*bucket // by action, built on first use
}

// NewList returns the list of the rules.
func NewList(rules []Rule) *List {
	ignoresCase := slices.ContainsFunc(rules, func(r Rule) bool { return r.Resource.ignoresCase })
	return &List{Rules: rules, ignoresCase: ignoresCase}
}

// Last returns the index of the last rule that matches, or NoRule.
func (l *List) Last(r Request) int { return l.last(r.normalized(), NoRule, nil) }

// last returns the last matching rule past index after, or NoRule. It gives up
// when the meter, if there is one, runs out.
func (l *List) last(normalized Request, after int, m *meter) int {
	if after >= len(l.Rules)-1 {
		return NoRule
	}
	if l.ignoresCase {
		normalized = Request{Action: strings.ToLower(normalized.Action), Resource: strings.ToLower(normalized.Resource)}
	}
	b := l.bucket(normalized.Action, m)
	letters := lettersOf(normalized.Resource, false)
	best := after
	for _, length := range b.prefixLengths {
		if length > len(normalized.Resource) {
			break
		}
		for _, i := range slices.Backward(b.byPrefix[normalized.Resource[:length]]) {
			if i <= best {
				break
			}
			rule := l.Rules[i]
			lacksLetters := !rule.isJoint() && rule.Resource.letters&^letters != 0
			if lacksLetters && m.spend(1) {
				continue
			}
			if !m.spend(rule.Resource.matchCost(normalized.Resource)) {
				return NoRule
			}
			if rule.holdsResource(normalized) {
				best = i
			}
		}
	}
	if best == after {
		return NoRule
	}
	return best
}

// holdsResource is contains for a request whose action is known to fit.
func (s *Scope) holdsResource(normalized Request) bool {
	if s.isJoint() {
		return s.contains(normalized)
	}
	return s.Resource.match(normalized.Resource)
}
