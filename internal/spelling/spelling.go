// Package spelling finds the word that a misspelt one was meant to be.
package spelling

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

// Closest returns the candidate that the word is a slip for, or "". Case,
// separators and lookalikes do not count, and a longer word may be further off.
func Closest(word string, candidates []string) string {
	const longest = 64
	if len(word) > longest {
		return ""
	}
	word = fold(word)
	best := ""
	bestScore := math.MaxInt
	for _, candidate := range candidates {
		folded := fold(candidate)
		edits := distance(word, folded)
		// Of two that are as close, a swap or a wrong letter is likelier than a lost one.
		score := 2 * edits
		if len(word) != len(folded) {
			score++
		}
		if edits <= allowedEdits(word) && score < bestScore {
			best = candidate
			bestScore = score
		}
	}
	return best
}

// Near returns the name that a word is a slip for, or else those that hold its first part or start much like it.
func Near(word string, names []string) []string {
	if meant := Closest(word, names); meant != "" {
		return []string{meant}
	}
	const shortestPart = 3
	part, _, _ := strings.Cut(strings.ToLower(word), "-")
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		holdsPart := len(part) >= shortestPart && strings.Contains(name, part)
		ownPart, _, _ := strings.Cut(name, "-")
		startsAlike := swapped(part, ownPart) || Closest(part, []string{ownPart}) != ""
		// A short word gets no near one by itself, but the name may be a slip for it.
		return !holdsPart && !startsAlike && Closest(name, []string{word}) == ""
	})
}

// Offer names what a word was probably meant to be, to end a sentence with. It may be "".
func Offer(word string, names []string) string {
	if meant := Closest(word, names); meant != "" {
		return fmt.Sprintf("; did you mean %q?", meant)
	}
	return ""
}

func allowedEdits(word string) int {
	switch {
	case len(word) >= 9:
		return 2
	case len(word) >= 4:
		return 1
	default:
		return 0
	}
}

func fold(word string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' {
			return -1
		}
		return unicode.ToLower(r)
	}, Word(word))
}

// distance counts the edits between two words. One swap of neighbours is one edit.
func distance(a, b string) int {
	if swapped(a, b) {
		return 1
	}
	return levenshtein.ComputeDistance(a, b)
}

// swapped reports whether two words differ by one swap of neighbours.
func swapped(a, b string) bool {
	for i := 0; len(a) == len(b) && i+1 < len(a); i++ {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}
