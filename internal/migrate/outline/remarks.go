package outline

import (
	"slices"
	"strings"

	"ocvet/internal/source"
)

// Remarks are the comments that belong to an entry.
type Remarks struct {
	// Above holds a comment, or "" for a blank line, for each line before the entry.
	Above []string
	// After follows the entry on its last line.
	After string
}

// comments returns the remarks without the blank lines.
func (r Remarks) comments() []string {
	return slices.DeleteFunc(append(slices.Clone(r.Above), r.After), func(line string) bool { return line == "" })
}

// Comment returns a line of text as a comment in the language of a document.
func Comment(doc *source.Document, text string) string {
	if doc.Root != nil && doc.Root.YAML {
		return "# " + text
	}
	return "// " + text
}

// Dissolve empties a container whose leaves the caller writes anew. It returns
// the remarks of each leaf, and the comments after the last.
func (e *Entry) Dissolve(leaves []*source.Node) (map[*source.Node]Remarks, []string) {
	leaves = slices.SortedFunc(slices.Values(leaves), func(a, b *source.Node) int { return a.Start - b.Start })
	parts := make([]source.Span, len(leaves))
	for i, leaf := range leaves {
		parts[i] = leaf.Span
	}
	remarks, footer := shareOut(e.doc, e.copied, parts)
	byLeaf := make(map[*source.Node]Remarks, len(leaves))
	for i, leaf := range leaves {
		byLeaf[leaf] = remarks[i]
	}
	e.copied = source.Span{}
	return byLeaf, footer
}

// shareOut gives the comments between the parts of a span to those parts. One
// that follows a part on its line is that part's, and any other is the next part's.
func shareOut(doc *source.Document, whole source.Span, parts []source.Span) (remarks []Remarks, footer []string) {
	remarks = make([]Remarks, len(parts))
	start := whole.Start
	// linesBefore takes the comments up to an offset, where the part with an index starts.
	linesBefore := func(next, end int) []string {
		gap := source.Span{File: doc.File, Start: start, End: max(start, end)}
		if next > 0 {
			remarks[next-1].After, gap = takeTrailing(doc, gap)
		}
		return linesOf(doc, gap)
	}
	for i, part := range parts {
		remarks[i].Above = linesBefore(i, part.Start)
		start = part.End
	}
	footer = linesBefore(len(parts), whole.End)
	return remarks, withoutLastBlank(footer)
}

// takeTrailing returns the comments on the first line of a gap, and the rest of the gap.
func takeTrailing(doc *source.Document, gap source.Span) (string, source.Span) {
	lineEnd := doc.File.LineAt(gap.Start).End
	var trailing []string
	for _, comment := range doc.CommentsIn(gap) {
		if comment.Start < lineEnd {
			trailing = append(trailing, comment.Source())
			gap.Start = comment.End
		}
	}
	return strings.Join(trailing, " "), gap
}

// linesOf returns the comments in a gap, with "" for each run of blank lines.
func linesOf(doc *source.Document, gap source.Span) []string {
	var lines []string
	start := gap.Start
	for _, comment := range doc.CommentsIn(gap) {
		if hasBlankLine(doc.File.Text[start:comment.Start]) {
			lines = append(lines, "")
		}
		lines = append(lines, comment.Source())
		start = comment.End
	}
	if hasBlankLine(doc.File.Text[start:gap.End]) {
		lines = append(lines, "")
	}
	return lines
}

func hasBlankLine(text string) bool {
	lines := strings.Split(text, "\n")
	isBlank := func(line string) bool { return strings.TrimSpace(line) == "" }
	return len(lines) > 2 && slices.ContainsFunc(lines[1:len(lines)-1], isBlank)
}

func withoutLastBlank(lines []string) []string {
	if len(lines) > 0 && lines[len(lines)-1] == "" {
		return lines[:len(lines)-1]
	}
	return lines
}

// oneLine writes a value, with its key, on one line and without its comments.
func oneLine(n *source.Node) string {
	var key string
	if n.Key != nil {
		key = n.Key.Source() + ": "
	}
	items := make([]string, len(n.Items))
	for i, item := range n.Items {
		items[i] = oneLine(item)
	}
	switch {
	case n.Is(source.Object):
		return key + "{" + strings.Join(items, ", ") + "}"
	case n.Is(source.Array):
		return key + "[" + strings.Join(items, ", ") + "]"
	case n.YAML && n.Source() != n.Text:
		return key + source.Quote(n.Text)
	default:
		return key + n.Source()
	}
}
