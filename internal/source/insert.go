package source

import (
	"slices"
	"strings"
)

// Item is the text of something to add to a JSON container.
type Item struct {
	// Text is the item, or for a new container its key and opening bracket.
	Text    string
	Comment string // to follow on the same line
	// Children and Close complete a new container.
	Children []Item
	Close    string
}

// Nest wraps items in new objects, one for each key from the outside in.
func Nest(keys []string, items ...Item) []Item {
	for _, key := range slices.Backward(keys) {
		items = []Item{{Text: Quote(key) + ": {", Children: items, Close: "}"}}
	}
	return items
}

func (it Item) render(indent, step, eol, comma string) string {
	text := it.Text
	if it.Close != "" {
		for i, child := range it.Children {
			separator := ","
			if i == len(it.Children)-1 {
				separator = ""
			}
			text += eol + indent + step + child.render(indent+step, step, eol, separator)
		}
		text += eol + indent + it.Close
	}
	if it.Comment != "" {
		return text + comma + " " + it.Comment
	}
	return text + comma
}

// Replace returns the edit that writes an item in place of a JSON value.
func (d *Document) Replace(value *Node, item Item) Edit {
	indent, _ := d.File.indentAt(value.Start)
	return Edit{value.Span, item.render(indent, d.step(value), d.File.EOL(), "")}
}

// Append returns the edits that add an item, on a line of its own, at the end
// of a JSON container. Remove undoes them byte for byte.
func (d *Document) Append(container *Node, item Item) []Edit {
	f, closer := d.File, container.End-1
	var edits []Edit
	var last *Node
	comma := ""
	if len(container.Items) > 0 {
		last = container.Items[len(container.Items)-1]
		if d.commaIn(last.End, closer) >= 0 {
			comma = ","
		} else {
			edits = append(edits, Insert(f, last.End, ","))
		}
	}
	contentEnd := len(strings.TrimRight(f.Text[:closer], blank))
	at, eol, closing := closer, f.EOL(), ""
	gap := strings.IndexAny(f.Text[contentEnd:closer], "\r\n")
	outer, _ := f.indentAt(container.Start)
	if gap < 0 {
		closing = eol + outer
	} else {
		at = contentEnd + gap
		eol = lineBreakAt(f.Text, at)
	}
	indent := d.indentAfter(container, last)
	joinable := gap < 0 || f.Text[at:closer] == eol+outer && !d.endsInLineComment(container, at)
	if joinable && (gap < 0) != usuallyJoined(container, at) {
		indent += layoutMark
	}
	step := d.step(container)
	if container == d.Root && indent != "" && last != nil {
		if own, leads := f.indentAt(last.Extent().Start); leads {
			step = own
		}
	}
	return append(edits, Insert(f, at, eol+indent+item.render(indent, step, eol, comma)+closing))
}

// InsertAfter returns the edits that put text, with a comment, after an item.
// In a YAML block the text is the item's whole lines.
func (d *Document) InsertAfter(item *Node, text, comment string) []Edit {
	f := d.File
	if item.Parent.Block {
		return []Edit{Insert(f, f.LineAt(item.End).End, f.EOL()+text)}
	}
	next := item.nextStart()
	comma := d.commaIn(item.End, next)
	lineEnd := f.LineAt(item.End).End
	trailing := d.Trailing(item)
	endsLine := next > lineEnd && comma < lineEnd && (len(trailing) == 0 || trailing[len(trailing)-1].End <= lineEnd)
	if !endsLine {
		if len(trailing) > 0 || comment != "" {
			return nil
		}
		return []Edit{Insert(f, item.End, ", "+text)}
	}
	var edits []Edit
	ending := ","
	if comma < 0 {
		edits, ending = []Edit{Insert(f, item.End, ",")}, ""
	}
	added := Item{Text: text, Comment: comment}.render("", "", "", ending)
	return append(edits, Insert(f, lineEnd, f.EOL()+d.indentAfter(item.Parent, item)+added))
}

// Move returns the edits that put an item, with the comments on its line and above it,
// after a later one of the same container. It returns none if the layout does
// not allow that.
func (d *Document) Move(item, after *Node) []Edit {
	var removal, insertion []Edit
	above := d.commentsAbove(item)
	if item.Parent.Block {
		lines, ok := d.ownLines(item)
		if !ok {
			return nil
		}
		if len(above) > 0 {
			lines.Start = d.File.LineAt(above[0].Start).Start
		}
		removal, insertion = []Edit{d.deleteLines(lines)}, d.InsertAfter(after, lines.Source(), "")
	} else {
		trailing := d.Trailing(item)
		var comments []string
		for _, comment := range trailing {
			comments = append(comments, comment.Source())
		}
		moved := append(slices.Clone(d.CommentsIn(item.Extent())), trailing...)
		text := item.Extent()
		if len(above) > 0 {
			text.Start = above[0].Start
		}
		removal, insertion = d.Remove(item, moved...), d.InsertAfter(after, text.Source(), strings.Join(comments, " "))
		for _, comment := range above {
			removal = append(removal, DeleteComment(comment))
		}
	}
	if removal == nil || insertion == nil {
		return nil
	}
	return append(removal, insertion...)
}

// commentsAbove returns the comments that have the lines right above an item to themselves.
func (d *Document) commentsAbove(item *Node) []Span {
	line := d.File.LineAt(item.Extent().Start)
	if strings.Trim(d.File.Text[line.Start:item.Extent().Start], " \t-") != "" {
		return nil
	}
	comments := d.CommentsIn(Span{d.File, 0, line.Start})
	first := len(comments)
	for ; first > 0; first-- {
		comment := comments[first-1]
		if _, leads := d.File.indentAt(comment.Start); !leads || comment.End != breakBefore(d.File.Text, line.Start) {
			break
		}
		line = d.File.LineAt(comment.Start)
	}
	return comments[first:]
}

// Annotate returns the edit that puts a comment right after a JSON item and its comma.
func (d *Document) Annotate(item *Node, words string) Edit {
	f, at := d.File, item.End
	if rest := f.Text[at:]; strings.HasPrefix(strings.TrimLeft(rest, " \t"), ",") {
		at += strings.IndexByte(rest, ',') + 1
	}
	if strings.Trim(f.Text[at:max(at, f.LineAt(at).End)], blank) == "" {
		return Insert(f, at, " // "+words)
	}
	return Insert(f, at, " /* "+words+" */")
}
