package secrets

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Mask returns the text with a star for each character that may be secret.
func Mask(text string) string { return MaskRange(text, Find(text), 0, len(text)) }

// MaskRange returns part of a text, with the matches that were found in all of it masked.
func MaskRange(text string, matches []Match, start, end int) string {
	var out strings.Builder
	first, _ := slices.BinarySearchFunc(matches, start, func(m Match, start int) int { return m.End - start })
	for _, match := range matches[first:] {
		if match.Start >= end {
			break
		}
		from := max(match.Start, start)
		to := min(match.End, end)
		out.WriteString(text[start:from])
		out.WriteString(strings.Repeat("*", utf8.RuneCountInString(text[from:to])))
		start = to
	}
	return out.String() + text[start:end]
}
