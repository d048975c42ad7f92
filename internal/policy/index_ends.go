package policy

import (
	"slices"
	"strings"
	"sync"
)

// endIndex finds the rules whose resource may overlap a pattern. Two patterns
// can share a text only if they agree at its start and at its end.
type endIndex struct {
	byPrefix *endTrie
	// bySuffix has its keys backwards.
	bySuffix func() *endTrie
}

type endTrie = trie[endRules]

// endRules holds the rules that have a key, and those whose key starts with it. Both ascend.
type endRules struct{ exactly, startingSo []int }

// newEndIndexes indexes some rules of a list, those of each of the Effects apart.
func newEndIndexes(rules []Rule, indexes []int) []*endIndex {
	byEffect := make([][]int, len(Effects))
	for _, i := range withoutRepeats(rules, indexes) {
		at := slices.Index(Effects, rules[i].Effect)
		byEffect[at] = append(byEffect[at], i)
	}
	all := make([]*endIndex, len(Effects))
	for at, alike := range byEffect {
		prefixOf := func(i int) string { return rules[i].Resource.prefix }
		suffixOf := func(i int) string { return backwards(rules[i].Resource.suffix) }
		all[at] = &endIndex{
			byPrefix: newEndTrie(alike, prefixOf),
			bySuffix: sync.OnceValue(func() *endTrie { return newEndTrie(alike, suffixOf) }),
		}
	}
	return all
}

// withoutRepeats leaves out each rule with no prefix whose pattern comes again
// later. It decides nothing, and would be found for nearly every pattern.
func withoutRepeats(rules []Rule, indexes []int) []int {
	latest := map[string]int{}
	for _, i := range indexes {
		if pattern := rules[i].Resource; pattern.prefix == "" {
			latest[pattern.text] = i
		}
	}
	return slices.DeleteFunc(slices.Clone(indexes), func(i int) bool {
		pattern := rules[i].Resource
		return pattern.prefix == "" && latest[pattern.text] != i
	})
}

func backwards(text string) string {
	letters := []byte(text)
	slices.Reverse(letters)
	return string(letters)
}

func newEndTrie(indexes []int, keyOf func(int) string) *endTrie {
	root := &endTrie{}
	for _, i := range indexes {
		filed := &root.add(keyOf(i)).value
		filed.exactly = append(filed.exactly, i)
	}
	// Only now are all the nodes there.
	for _, i := range indexes {
		for node := range root.along(keyOf(i)) {
			node.value.startingSo = append(node.value.startingSo, i)
		}
	}
	return root
}

// fewEnough is how many candidates are not worth a second lookup.
const fewEnough = 32

// candidates returns ascending runs of indexes, which hold every rule that may overlap the pattern.
func (x *endIndex) candidates(pattern *Pattern) [][]int {
	runs, count := agreeingWith(x.byPrefix, pattern.prefix)
	if count <= fewEnough || pattern.suffix == "" {
		return runs
	}
	if others, otherCount := agreeingWith(x.bySuffix(), backwards(pattern.suffix)); otherCount < count {
		return others
	}
	return runs
}

// agreeingWith returns the rules whose key starts the given one or starts with it, and how many they are.
func agreeingWith(root *endTrie, key string) (runs [][]int, count int) {
	add := func(run []int) {
		if len(run) > 0 {
			runs = append(runs, run)
			count += len(run)
		}
	}
	for node, length := range root.along(key) {
		rest := key[length:]
		if rest == "" {
			add(node.value.startingSo)
			break
		}
		add(node.value.exactly)
		// The key may end within a label.
		child := node.toward(rest)
		if child != nil && len(child.label) > len(rest) && strings.HasPrefix(child.label, rest) {
			add(child.value.startingSo)
		}
	}
	return runs, count
}
