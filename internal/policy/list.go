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

// bucket indexes the rules that can match one action by the literal prefix of
// their resource, so a decision looks only at rules that start like the request.
type bucket struct {
	latest   map[string]int // prefix -> its last entry
	entries  []entry
	prefixes []int // the prefix lengths in use, ascending
}

// entry is a rule of a bucket, and the entry before it with the same prefix, or -1.
type entry struct{ rule, earlier int }

// Last returns the index of the last rule that matches, or NoRule.
func (l *List) Last(r Request) int { return l.last(r.normalized(), NoRule, nil) }

// last returns the last matching rule past index after, or NoRule. It gives up
// when the meter, if there is one, runs out.
func (l *List) last(normalized Request, after int, m *meter) int {
	if after >= len(l.Rules)-1 {
		return NoRule
	}
	b := l.bucket(normalized.Action, m)
	best, letters := after, lettersOf(normalized.Resource, false)
	for _, length := range b.prefixes {
		if length > len(normalized.Resource) {
			break
		}
		for at, ok := b.latest[normalized.Resource[:length]]; ok && at >= 0 && b.entries[at].rule > best; at = b.entries[at].earlier {
			rule := l.Rules[b.entries[at].rule]
			if rule.Action != nil && rule.Resource.letters&^letters != 0 && m.spend(1) {
				continue
			}
			if !m.spend(rule.Resource.matchCost(normalized.Resource)) {
				return NoRule
			}
			if rule.Action == nil && rule.contains(normalized) || rule.Action != nil && rule.Resource.match(normalized.Resource) {
				best = b.entries[at].rule
			}
		}
	}
	if best == after {
		return NoRule
	}
	return best
}

func (l *List) bucket(action string, m *meter) *bucket {
	l.mu.Lock()
	defer l.mu.Unlock()
	if b := l.buckets[action]; b != nil {
		return b
	}
	b := &bucket{latest: map[string]int{}}
	for i, rule := range l.Rules {
		prefix := ""
		if rule.Action != nil {
			if !m.spend(rule.Action.matchCost(action)) {
				return b
			}
			if !rule.Action.match(action) {
				continue
			}
			prefix = rule.Resource.prefix
		}
		if rule.Effect == Unknown {
			continue
		}
		added := entry{i, -1}
		if previous, ok := b.latest[prefix]; ok {
			added.earlier = previous
		} else if at, found := slices.BinarySearch(b.prefixes, len(prefix)); !found {
			b.prefixes = slices.Insert(b.prefixes, at, len(prefix))
		}
		b.latest[prefix], b.entries = len(b.entries), append(b.entries, added)
	}
	b.skipRepeats(l.Rules)
	if l.buckets == nil {
		l.buckets = map[string]*bucket{}
	}
	l.buckets[action] = b
	return b
}

// skipRepeats unlinks each rule with no prefix whose pattern comes again later.
// Those are the rules that every request is tried against.
func (b *bucket) skipRepeats(rules []Rule) {
	at, ok := b.latest[""]
	if !ok || b.entries[at].earlier < 0 {
		return
	}
	seen := map[Key]bool{rules[b.entries[at].rule].Key(): true}
	for next := b.entries[at].earlier; next >= 0; next = b.entries[at].earlier {
		if key := rules[b.entries[next].rule].Key(); seen[key] {
			b.entries[at].earlier = b.entries[next].earlier
		} else {
			seen[key], at = true, next
		}
	}
}
