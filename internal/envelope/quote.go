package envelope

import (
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
