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
		return d.removeLines(item)
	}
	f, container, extent := d.File, item.Parent, item.Extent()
	var previous *Node
	if i := item.index(); i > 0 {
		previous = container.Items[i-1]
	}
	var edits []Edit
	cuts := []Span{extent}
	if comma := d.commaIn(item.End, item.nextStart()); comma >= 0 {
		cuts = append(cuts, Span{f, comma, comma + 1})
	} else if previous != nil {
		if comma = d.commaIn(previous.End, extent.Start); comma >= 0 {
			edits = append(edits, Delete(f, comma, comma+1))
		}
	}
	for _, comment := range comments {
		if !extent.Holds(comment) {
			cuts = append(cuts, comment)
		}
	}
	slices.SortFunc(cuts, func(a, b Span) int { return a.Start - b.Start })
	whole := cuts[0]
	for _, cut := range cuts[1:] {
		if gap := f.Text[whole.End:cut.Start]; strings.Trim(gap, " \t") == "" {
			whole.End = cut.End
		} else {
			edits = append(edits, Delete(f, cut.Start-len(gap)+len(strings.TrimRight(gap, " \t")), cut.End))
		}
	}

	indent, leads := f.indentAt(whole.Start)
	var kept strings.Builder
	for _, comment := range d.CommentsIn(extent) {
		if !slices.Contains(comments, comment) {
			kept.WriteString(f.EOL() + indent + comment.Source())
		}
	}
	lineEnd := max(f.LineAt(whole.End).End, whole.End)
	rest := strings.TrimLeft(f.Text[whole.End:lineEnd], " \t")
	switch {
	case leads && rest == "":
		lines := d.deleteLines(Span{f, whole.Start - len(indent), lineEnd})
		if lines.New = kept.String(); kept.Len() == 0 && d.wasJoined(item, previous, lines.Span) {
			lines.End = container.End - 1
		}
		return append(edits, lines)
	case kept.Len() > 0:
		// Each on a line of its own, or one would pass for the previous item's.
		return append(edits, Edit{Span{f, whole.Start, lineEnd - len(rest)}, kept.String() + f.EOL() + indent})
	case !leads && (rest == "" || len(edits) > 0 && edits[0].Start < whole.Start):
		whole.Start = len(strings.TrimRight(f.Text[:whole.Start], " \t"))
	default:
		whole.End = lineEnd - len(rest)
	}
	return append(edits, Edit{Span: whole})
}

// wasJoined reports whether the lines are those that Append wrote when it had
// to break the line before the closing bracket.
func (d *Document) wasJoined(item, previous *Node, lines Span) bool {
	f, container := d.File, item.Parent
	outer, _ := f.indentAt(container.Start)
	closer := container.End - 1
	if lines.End > closer || f.Text[lines.End:closer] != lineBreakAt(f.Text, lines.End)+outer || d.endsInLineComment(container, lines.Start) {
		return false
	}
	if before := f.Text[:lines.Start]; strings.ContainsAny(before[len(strings.TrimRight(before, blank)):], "\r\n") {
		return false
	}
	indent, _ := f.indentAt(item.Extent().Start)
	usual := d.indentAfter(container, previous)
	if usuallyJoined(container, lines.Start) {
		return indent == usual
	}
	return indent == usual+layoutMark
}

// deleteLines removes whole lines with the line break before them.
func (d *Document) deleteLines(lines Span) Edit {
	return Delete(d.File, breakBefore(d.File.Text, lines.Start), lines.End)
}

// ownLines returns the lines of an item in a YAML block, if nothing else is on them.
func (d *Document) ownLines(item *Node) (Span, bool) {
	extent := item.Extent()
	lines := Span{d.File, d.File.LineAt(extent.Start).Start, d.File.LineAt(extent.End).End}
	lead := strings.TrimSpace(d.File.Text[lines.Start:extent.Start])
	return lines, lines.Start > 0 && (item.Key != nil && lead == "" || item.Key == nil && lead == "-")
}

func (d *Document) removeLines(item *Node) []Edit {
	lines, ok := d.ownLines(item)
	if !ok {
		return nil
	}
	edit := d.deleteLines(lines)
	indent, _ := d.File.indentAt(lines.Start)
	for _, comment := range d.CommentsIn(lines) {
		edit.New += d.File.EOL() + indent + comment.Source()
	}
	return []Edit{edit}
}

// DeleteComment is the edit that removes a comment, and its line if it is alone there.
func DeleteComment(comment Span) Edit {
	f := comment.File
	start := len(strings.TrimRight(f.Text[:comment.Start], " \t"))
	if line := f.LineAt(comment.Start); line.Start == start && line.End == comment.End && comment.Line() > 1 {
		start = breakBefore(f.Text, start)
	}
	return Delete(f, start, comment.End)
}
