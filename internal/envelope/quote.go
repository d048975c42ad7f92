package envelope

import (
	"strings"

	"ocvet/fixes"
	"ocvet/internal/linediff"
	"ocvet/internal/secrets"
	"ocvet/internal/source"
)

// Quoter quotes lines of configs. A rule may share its line with keys, variables
// or headers, so it masks those. It holds where they are in each file.
type Quoter map[*source.File][]secrets.Match

// Mask returns the text of a span, with its secrets and private values masked.
func (q Quoter) Mask(at source.Span) string {
	private, known := q[at.File]
	if !known {
		private = secrets.FindPrivate(at.File.Text)
		q[at.File] = private
	}
	return secrets.MaskRange(at.File.Text, private, at.Start, at.End)
}

// Quote returns some lines, without the line break after them.
func (q Quoter) Quote(lines source.Span) string {
	return strings.Trim(q.Mask(lines), "\r\n"+source.BOM)
}

// ChangedLines returns the lines of a file that go and come, each after its mark.
func (q Quoter) ChangedLines(change fixes.Change) []string {
	var lines []string
	for _, line := range linediff.Compare(change.Old, &source.File{Text: change.New}) {
		if line.Mark != linediff.Kept {
			lines = append(lines, string(line.Mark)+q.Quote(line.Span))
		}
	}
	return lines
}
