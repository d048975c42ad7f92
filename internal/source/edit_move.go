package source

import (
	"cmp"
	"slices"
	"strings"
)

// Move returns the edits that put an item after another of its container or, for
// nil, first. The comments on its line and above it go along. It returns none if
// the layout does not allow that.
func (d *Document) Move(item, after *Node) []Edit {
	move := d.moveInBrackets
	if item.Parent.Block {
		move = d.moveLines
	}
	edits := move(item, after)
	if edits == nil {
		return nil
	}
	return append(edits, d.closeGap(item)...)
}

// closeGap removes the empty line that would part nothing once an item has left.
func (d *Document) closeGap(item *Node) []Edit {
	if !item.Parent.Block && (!d.leadsLine(item) || !d.endsLine(item)) {
		return nil
	}
	top := d.File.LineAt(d.withCommentsAbove(item).Start)
	bottom := d.File.LineAt(item.End)
	if top.Start == 0 || bottom.End == len(d.File.Text) {
		return nil
	}
	above := d.File.LineAt(breakBefore(d.File.Text, top.Start))
	below := d.File.LineAt(bottom.End + len(lineBreakAt(d.File.Text, bottom.End)))
	isEmpty := func(line Span) bool { return line.Start > 0 && strings.Trim(line.Source(), spaces) == "" }
	switch {
	case isEmpty(above) && (isEmpty(below) || item == item.Parent.Last()):
		return []Edit{d.deleteLines(above)}
	case isEmpty(below) && item.Previous() == nil:
		return []Edit{d.deleteLines(below)}
	default:
		return nil
	}
}

func (d *Document) moveInBrackets(item, after *Node) []Edit {
	insertion := d.copyItem(item, after)
	if insertion == nil {
		return nil
	}
	edits := d.Remove(item, slices.Concat(d.CommentsIn(item.Extent()), d.Trailing(item))...)
	for _, comment := range d.commentsAbove(item) {
		edits = append(edits, DeleteComment(comment))
	}
	return append(edits, insertion...)
}

func (d *Document) moveLines(item, after *Node) []Edit {
	lines, ok := d.ownLines(item)
	if _, firstHasLines := d.ownLines(item.Parent.Items[0]); !ok || after == nil && !firstHasLines {
		return nil
	}
	lines.Start = d.File.LineAt(d.withCommentsAbove(item).Start).Start
	at := d.above(item.Parent.Items[0])
	if after != nil {
		at = d.blockEnd(after)
	}
	return []Edit{d.deleteLines(lines), Insert(d.File, at, d.File.EOL()+lines.Source())}
}

// copyItem writes an item and its comments after another or, for nil, first.
func (d *Document) copyItem(item, after *Node) []Edit {
	text := d.withCommentsAbove(item).Source()
	var comments strings.Builder
	for _, comment := range d.Trailing(item) {
		comments.WriteString(" " + comment.Source())
	}
	first := item.Parent.Items[0]
	line := func(comma string) string {
		return d.File.EOL() + d.indentAfter(item.Parent, cmp.Or(after, first)) + text + comma + comments.String()
	}
	switch {
	case after == nil && d.leadsLine(first):
		return []Edit{Insert(d.File, d.above(item.Parent.Items[0]), line(","))}
	case after != nil && d.endsLine(after):
		return d.addLines(after, line)
	case comments.Len() > 0:
		return nil
	case after == nil:
		return []Edit{Insert(d.File, first.Extent().Start, text+", ")}
	case len(d.Trailing(after)) > 0:
		return nil
	default:
		return []Edit{Insert(d.File, after.End, ", "+text)}
	}
}

// above returns the end of the line above an item and its comments.
func (d *Document) above(item *Node) int {
	top := d.File.LineAt(d.withCommentsAbove(item).Start)
	return breakBefore(d.File.Text, top.Start)
}

// HasComment reports whether a comment stands right above an item, or after it on its line.
func (d *Document) HasComment(item *Node) bool {
	return len(d.commentsAbove(item))+len(d.Trailing(item)) > 0
}

// withCommentsAbove returns the span of an item and the comments right above it.
func (d *Document) withCommentsAbove(item *Node) Span {
	span := item.Extent()
	if above := d.commentsAbove(item); len(above) > 0 {
		span.Start = above[0].Start
	}
	return span
}

// commentsAbove returns the comments that have the lines right above an item to themselves.
func (d *Document) commentsAbove(item *Node) []Span {
	start := item.Extent().Start
	line := d.File.LineAt(start)
	if strings.Trim(d.File.Text[line.Start:start], spaces+"-") != "" {
		return nil
	}
	comments := d.CommentsIn(Span{File: d.File, End: line.Start})
	first := len(comments)
	for ; first > 0; first-- {
		comment := comments[first-1]
		if !d.File.leadsLine(comment.Start) || comment.End != breakBefore(d.File.Text, line.Start) {
			break
		}
		line = d.File.LineAt(comment.Start)
	}
	return comments[first:]
}
