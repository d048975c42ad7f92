package ruleedit

import (
	"slices"
	"strings"

	"ocvet/internal/policy"
)

// mostPieces bounds the patterns of one intersection. Nobody would write more by hand.
const mostPieces = 12

// intersect returns patterns that together match the texts which both given
// patterns match. It reports false if that would take too many.
func intersect(a, b string) ([]string, bool) {
	c := &crossing{known: map[[2]string][]string{}}
	var pieces []string
	for _, x := range forms(a) {
		for _, y := range forms(b) {
			pieces = append(pieces, c.both(x, y)...)
		}
	}
	return widest(pieces), !c.tooMany
}

// forms spells out that a closing " *" is optional.
func forms(pattern string) []string {
	if short, optional := strings.CutSuffix(pattern, " *"); optional {
		return []string{pattern, short}
	}
	return []string{pattern}
}

// crossing walks two patterns from the left. It remembers each pair of their ends.
type crossing struct {
	known   map[[2]string][]string
	tooMany bool
}

func (c *crossing) both(a, b string) []string {
	pair := [2]string{a, b}
	pieces, done := c.known[pair]
	if done || c.tooMany {
		return pieces
	}
	pieces = widest(c.step(a, b))
	c.tooMany = c.tooMany || len(pieces) > mostPieces
	c.known[pair] = pieces
	return pieces
}

func (c *crossing) step(a, b string) []string {
	headA, restA := split(a)
	headB, restB := split(b)
	switch {
	case a == "" && b == "":
		return []string{""}
	case headA == "*" && headB == "*": // one of the two runs ends first
		return prefixed("*", slices.Concat(c.both(restA, b), c.both(a, restB)))
	case headB == "*":
		return c.both(b, a)
	case headA == "*" && b == "":
		return c.both(restA, b)
	case headA == "*": // the run ends here, or takes the other's character
		return slices.Concat(c.both(restA, b), prefixed(headB, c.both(a, restB)))
	case a == "" || b == "":
		return nil
	case headA == headB || headB == "?":
		return prefixed(headA, c.both(restA, restB))
	case headA == "?":
		return prefixed(headB, c.both(restA, restB))
	default:
		return nil
	}
}

// split parts a pattern after its first character.
func split(pattern string) (head, rest string) {
	for i := range pattern {
		if i > 0 {
			return pattern[:i], pattern[i:]
		}
	}
	return pattern, ""
}

func prefixed(head string, patterns []string) []string {
	longer := make([]string, len(patterns))
	for i, pattern := range patterns {
		if head == "*" {
			pattern = strings.TrimLeft(pattern, "*")
		}
		longer[i] = head + pattern
	}
	return longer
}

// widest leaves out each pattern that another plainly covers.
func widest(patterns []string) []string {
	var kept []string
	for _, pattern := range patterns {
		if !slices.ContainsFunc(kept, func(wider string) bool { return plainlyCovers(wider, pattern) }) {
			kept = slices.DeleteFunc(kept, func(narrower string) bool { return plainlyCovers(pattern, narrower) })
			kept = append(kept, pattern)
		}
	}
	return kept
}

// plainlyCovers lets the stars of one pattern take the other's wildcards as if they were text.
func plainlyCovers(outer, inner string) bool {
	return outer == inner || !strings.Contains(outer, "?") && policy.Compile(outer).Match(inner)
}
