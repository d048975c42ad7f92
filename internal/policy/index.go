package policy

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// bucket indexes the rules that can match one action by the literal prefix of
// their resource, so a decision looks only at rules that start like the request.
type bucket struct {
	// byPrefix holds indexes into the list, and prefixLengths the lengths of its keys. All ascend.
	byPrefix      map[string][]int
	prefixLengths []int
	// sortedPrefixes returns the keys. Only Overlapping needs them.
	sortedPrefixes func() []string
}

func (l *List) bucket(action string, m *meter) *bucket {
	l.mu.Lock()
	defer l.mu.Unlock()
	if b := l.buckets[action]; b != nil {
		return b
	}
	b := &bucket{byPrefix: map[string][]int{}}
	b.sortedPrefixes = sync.OnceValue(func() []string { return slices.Sorted(maps.Keys(b.byPrefix)) })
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

// Overlapping returns the ascending indexes of the rules that may decide a
// request of the scope. For one action it takes no scan of the list.
func (l *List) Overlapping(scope *Scope) []int {
	var candidates []int
	if scope.isJoint() || !scope.Action.IsLiteral() {
		for i, rule := range l.Rules {
			if rule.Effect != Unknown {
				candidates = append(candidates, i)
			}
		}
	} else {
		candidates = l.bucket(scope.Action.text, nil).compatibleWith(scope.Resource.prefix)
	}
	candidates = slices.DeleteFunc(candidates, func(i int) bool { return !l.Rules[i].MayOverlap(scope) })
	slices.Sort(candidates)
	return candidates
}

// compatibleWith returns the rules whose prefix starts the given one, or starts with it.
func (b *bucket) compatibleWith(prefix string) []int {
	var rules []int
	for _, length := range b.prefixLengths {
		if length >= len(prefix) {
			break
		}
		rules = append(rules, b.byPrefix[prefix[:length]]...)
	}
	sorted := b.sortedPrefixes()
	first, _ := slices.BinarySearch(sorted, prefix)
	for _, longer := range sorted[first:] {
		if !strings.HasPrefix(longer, prefix) {
			break
		}
		rules = append(rules, b.byPrefix[longer]...)
	}
	return rules
}
