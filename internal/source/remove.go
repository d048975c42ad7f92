package source

import (
	"slices"
	"strings"
)

// Remove returns the edits that take an item, one comma and the given comments
// out of a container. All other comments stay. It returns none for a YAML item
// that does not have its lines to itself.
func (d *Document) Remove(item *Node, comments ...Span) []Edit {
	if item.Parent.Block {
		return d.removeLines(item, comments...)
	}
	cut, edits := d.cuts(item, comments)
	indent := d.File.indentAt(cut.Start)
	kept := d.keptComments(item.Extent(), comments, indent)
	rest := d.File.restOfLine(cut.End)
	restStart := max(d.File.LineAt(cut.End).End, cut.End) - len(rest)
	leads := d.File.leadsLine(cut.Start)
	switch {
	case leads && rest == "":
		lines := d.deleteLines(Span{File: d.File, Start: cut.Start - len(indent), End: restStart})
		if kept == "" && item == item.Parent.Last() {
			return append(edits, d.rejoined(item, lines))
		}
		return append(edits, Edit{Span: lines.Span, New: kept})
	case kept != "":
		// Each is on a line of its own, or one would pass for the previous item's.
		cut = Span{File: d.File, Start: d.spaceBefore(item, cut.Start), End: restStart}
		if rest != "" {
			kept += d.File.EOL() + indent
		}
	case item.Previous() == nil && item == item.Parent.Last() && !leads:
		// The brackets close up as they were before it came.
	case item == item.Parent.Last() && (!leads || rest[0] == ']' || rest[0] == '}'):
		cut.Start = d.spaceBefore(item, cut.Start)
	case rest == "":
		cut.Start = d.File.trimBack(cut.Start, spaces)
	default:
		cut.End = restStart
	}
	if rest == "" && kept == "" {
		cut.Start = d.File.trimBack(cut.Start, spaces)
	}
	return append(edits, Edit{Span: cut, New: kept})
}

// cuts returns the span of an item with the comma and comments that adjoin it,
// and the edits for those that stand apart.
func (d *Document) cuts(item *Node, comments []Span) (Span, []Edit) {
	var apart []Edit
	var after []Span
	if comma := d.commaAfter(item); comma != noComma {
		after = append(after, Span{File: d.File, Start: comma, End: comma + 1})
	} else if previous := item.Previous(); previous != nil && d.commaAfter(previous) != noComma {
		apart = append(apart, d.deleteComma(previous))
	}
	whole := item.Extent()
	for _, comment := range comments {
		if !whole.Holds(comment) {
			after = append(after, comment)
		}
	}
	slices.SortFunc(after, func(a, b Span) int { return a.Start - b.Start })
	for _, span := range after {
		start := d.File.trimBack(span.Start, spaces)
		if start == whole.End {
			whole.End = span.End
		} else {
			apart = append(apart, Delete(d.File, start, span.End))
		}
	}
	return whole, apart
}

// deleteComma removes the comma after an item, with any spaces between the two.
func (d *Document) deleteComma(item *Node) Edit {
	comma := d.commaAfter(item)
	if d.File.leadsLine(comma) {
		return Delete(d.File, comma, comma+1)
	}
	return Delete(d.File, d.File.trimBack(comma, spaces), comma+1)
}

// spaceBefore returns where the blanks before an offset start. A line break
// that ends a comment is not among them.
func (d *Document) spaceBefore(item *Node, offset int) int {
	start := d.File.trimBack(offset, blank)
	comments := d.CommentsIn(Span{File: d.File, Start: item.Parent.Start, End: offset})
	if len(comments) > 0 && comments[len(comments)-1].End >= start {
		return d.File.trimBack(offset, spaces)
	}
	return start
}

// keptComments writes the comments of a span that are to stay, each after a line break.
func (d *Document) keptComments(span Span, going []Span, indent string) string {
	var kept strings.Builder
	for _, comment := range d.CommentsIn(span) {
		if !slices.Contains(going, comment) {
			kept.WriteString(d.File.EOL() + indent + comment.Source())
		}
	}
	return kept.String()
}

// rejoined widens the deletion of a last item's lines, so that the closing
// bracket goes back to where it was before Append.
func (d *Document) rejoined(item *Node, lines Edit) Edit {
	container := item.Parent
	closer := container.End - 1
	if lines.End > closer {
		return lines
	}
	previous := item.Previous()
	gap := d.File.Text[lines.End:closer]
	eol := lineBreakAt(gap, 0)
	closing := eol + d.File.indentAt(container.Start)
	contentEnd := d.File.trimBack(lines.Start, spaces)
	if d.endsInLineComment(container, lines.Start) || contentEnd != d.File.trimBack(lines.Start, blank) {
		return lines
	}
	marked := d.File.indentAt(item.Extent().Start) == d.indentAfter(container, previous)+joinedMark
	inline := d.looksInline(container, previous, contentEnd)
	switch {
	case marked && strings.HasPrefix(gap, closing) && strings.Trim(gap[len(closing):], spaces) == "":
		lines.End += len(closing)
	case inline && gap == closing:
		lines.End = closer
		lines.New = d.padding(container, previous)
	case inline && strings.HasPrefix(gap, eol+eol):
		lines.End += len(eol)
	}
	return lines
}

// deleteLines removes whole lines with the line break before them.
func (d *Document) deleteLines(lines Span) Edit {
	return Delete(d.File, breakBefore(d.File.Text, lines.Start), lines.End)
}

// ownLines returns the lines of an item in a YAML block, if nothing else is on them.
func (d *Document) ownLines(item *Node) (Span, bool) {
	extent := item.Extent()
	lines := Span{File: d.File, Start: d.File.LineAt(extent.Start).Start, End: d.File.LineAt(extent.End).End}
	wantedLead := ""
	if item.Key == nil {
		wantedLead = "-"
	}
	lead := strings.TrimSpace(d.File.Text[lines.Start:extent.Start])
	return lines, lines.Start > 0 && lead == wantedLead
}

func (d *Document) removeLines(item *Node, comments ...Span) []Edit {
	lines, ok := d.ownLines(item)
	if !ok {
		return nil
	}
	edit := d.deleteLines(lines)
	edit.New = d.keptComments(lines, comments, d.File.indentAt(lines.Start))
	return []Edit{edit}
}

// DeleteComment is the edit that removes a comment, and its line if it is alone there.
func DeleteComment(comment Span) Edit {
	f := comment.File
	start := f.trimBack(comment.Start, spaces)
	if line := f.LineAt(comment.Start); line.Start == start && line.End == comment.End && comment.Line() > 1 {
		start = breakBefore(f.Text, start)
	}
	return Delete(f, start, comment.End)
}
