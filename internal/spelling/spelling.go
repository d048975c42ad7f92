// Package spelling finds the word that a misspelt one was meant to be.
package spelling

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

var separators = strings.NewReplacer("_", "", "-", "")

// Closest returns the candidate that the word is a slip for, or "". Case and
// separators do not count, and a longer word may be further off.
func Closest(word string, candidates []string) string {
	const longest = 64
	if len(word) > longest {
		return ""
	}
	word = fold(word)
	allowed := 0
	switch {
	case len(word) >= 9:
		allowed = 2
	case len(word) >= 4:
		allowed = 1
	}
	best, bestScore := "", 0
	for _, candidate := range candidates {
		folded := fold(candidate)
		distance := levenshtein.ComputeDistance(word, folded)
		if distance == 2 && swapped(word, folded) {
			distance = 1
		}
		// Of two that are as close, a swap or a wrong letter is likelier than a lost one.
		if score := 2*distance + min(1, max(len(word)-len(folded), len(folded)-len(word))); distance <= allowed && (best == "" || score < bestScore) {
			best, bestScore = candidate, score
		}
	}
	return best
}

func fold(word string) string { return separators.Replace(strings.ToLower(strings.TrimSpace(word))) }

// swapped reports whether two words differ by one swap of neighbours.
func swapped(a, b string) bool {
	for i := 0; len(a) == len(b) && i+1 < len(a); i++ {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}
