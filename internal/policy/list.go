package policy

import (
	"slices"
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

	mu      sync.Mutex
	buckets map[string]*bucket // by action, built on first use
}

// NewList returns the list of the rules.
func NewList(rules []Rule) *List { return &List{Rules: rules} }

// Last returns the index of the last rule that matches, or NoRule.
func (l *List) Last(r Request) int { return l.last(r.normalized(), NoRule, nil) }

// last returns the last matching rule past index after, or NoRule. It gives up
// when the meter, if there is one, runs out.
func (l *List) last(normalized Request, after int, m *meter) int {
	if after >= len(l.Rules)-1 {
		return NoRule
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

// bucket indexes the rules that can match one action by the literal prefix of
// their resource, so a decision looks only at rules that start like the request.
type bucket struct {
	// byPrefix holds indexes into the list, and prefixLengths the lengths of its keys. All ascend.
	byPrefix      map[string][]int
	prefixLengths []int
}

func (l *List) bucket(action string, m *meter) *bucket {
	l.mu.Lock()
	defer l.mu.Unlock()
	if b := l.buckets[action]; b != nil {
		return b
	}
	b := &bucket{byPrefix: map[string][]int{}}
	for i, rule := range l.Rules {
		switch {
		case rule.Effect == Unknown:
		case rule.isJoint():
			b.add("", i)
		case !m.spend(rule.Action.matchCost(action)):
			return b
		case rule.Action.match(action):
			b.add(rule.Resource.prefix, i)
		}
	}
	b.dropRepeats(l.Rules)
	if l.buckets == nil {
		l.buckets = map[string]*bucket{}
	}
	l.buckets[action] = b
	return b
}

func (b *bucket) add(prefix string, rule int) {
	b.byPrefix[prefix] = append(b.byPrefix[prefix], rule)
	at, found := slices.BinarySearch(b.prefixLengths, len(prefix))
	if !found {
		b.prefixLengths = slices.Insert(b.prefixLengths, at, len(prefix))
	}
}

// dropRepeats takes out each rule with no prefix whose pattern comes again later.
// Those are the rules that every request is tried against.
func (b *bucket) dropRepeats(rules []Rule) {
	unprefixed := b.byPrefix[""]
	if len(unprefixed) < 2 {
		return
	}
	latest := map[Key]int{}
	for _, i := range unprefixed {
		latest[rules[i].Key()] = i
	}
	b.byPrefix[""] = slices.DeleteFunc(unprefixed, func(i int) bool { return latest[rules[i].Key()] != i })
}
