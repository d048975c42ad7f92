package envelope

import (
	"slices"
	"strings"

	"ocvet/fixes"
	"ocvet/internal/finding"
	"ocvet/internal/linediff"
	"ocvet/internal/source"
)

// NewQuoter returns a quoter for lines of configs. A rule may share its line with
// keys, variables or headers, so it masks those too.
func NewQuoter() *finding.Quoter { return &finding.Quoter{Private: true} }

// QuoteLines returns some lines, without the line break after them.
func QuoteLines(quoter *finding.Quoter, lines source.Span) string {
	return strings.Trim(quoter.Quote(lines), "\r\n"+source.BOM)
}

// ChangedLines returns the lines of a file that go and come, each after its mark.
func ChangedLines(change fixes.Change) []string {
	quoter := NewQuoter()
	var lines []string
	for _, line := range linediff.Compare(change.Old, &source.File{Text: change.New}) {
		if line.Mark != linediff.Kept {
			lines = append(lines, string(line.Mark)+QuoteLines(quoter, line.Span))
		}
	}
	return lines
}

// WithoutCommaChanges leaves out each line that only gains or loses its comma.
func WithoutCommaChanges(lines []string) []string {
	kept := []string{}
	for _, line := range lines {
		isTwin := func(other string) bool {
			return other[0] != line[0] && strings.ReplaceAll(other[1:], ",", "") == strings.ReplaceAll(line[1:], ",", "")
		}
		if at := slices.IndexFunc(kept, isTwin); at >= 0 && kept[at][1:] != line[1:] {
			kept = slices.Delete(kept, at, at+1)
		} else {
			kept = append(kept, line)
		}
	}
	return kept
}
