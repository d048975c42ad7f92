package source

import (
	"slices"
	"strings"
)

// Remove undoes each insertion of this file byte for byte.

// longLine is the width past which an item is not added to a line.
const longLine = 100

// Add returns the edits that put items in a container, after one of its own or,
// for nil, first. They are laid out like their neighbours. It returns none if
// the layout has no place for them.
func (d *Document) Add(container, after *Node, items ...Item) []Edit {
	switch {
	case container.YAML && !container.Block && slices.ContainsFunc(items, Item.hasComment):
		return nil
	case len(container.Items) == 0:
		return d.fill(container, items)
	case after == nil:
		return d.addBefore(container.Items[0], items)
	case after.Unknown && !after.Substituted: // in a template's block, which the items must stay out of
		return d.addPastBlock(after, items)
	case container.Block:
		return []Edit{Insert(d.File, d.blockEnd(after), d.styleAfter(container, after).block(items))}
	case !d.endsLine(after):
		return d.addInline(after, items)
	case after == container.Last() && !d.leadsLine(after):
		return d.Append(container, items...)
	default:
		s := d.styleAfter(container, after)
		return d.addLines(after, func(lastComma string) string { return s.lines(items, lastComma) })
	}
}

// fill puts items in an empty container, right after its bracket. That tells it
// from a container that was made for them, which goes when they do.
func (d *Document) fill(container *Node, items []Item) []Edit {
	if container.Parent == nil || len(d.CommentsIn(container.Span)) > 0 {
		return d.Append(container, items...)
	}
	s := d.styleAfter(container, nil)
	if container.YAML || len(items) > 1 || items[0].Comment != "" {
		return []Edit{Insert(d.File, container.Start+1, s.inline(items))}
	}
	s.indent = d.File.indentAt(container.Start)
	return []Edit{Insert(d.File, container.Start+1, s.key(items[0])+s.value(items[0]))}
}

func (d *Document) addPastBlock(after *Node, items []Item) []Edit {
	container := after.Parent
	switch next := slices.Index(container.Items, after) + 1; {
	case next < len(container.Items):
		return d.addBefore(container.Items[next], items)
	case container.Block:
		return nil
	default:
		return d.Append(container, items...)
	}
}

func (d *Document) addBefore(next *Node, items []Item) []Edit {
	container := next.Parent
	s := d.styleAfter(container, next)
	if !container.Block && !d.leadsLine(next) {
		return []Edit{Insert(d.File, next.Extent().Start, s.inline(items)+", ")}
	}
	at := d.above(next)
	if container.Block {
		return []Edit{Insert(d.File, at, s.block(items))}
	}
	return []Edit{Insert(d.File, at, s.lines(items, ","))}
}

// addInline adds items after one that shares its line with what follows it.
func (d *Document) addInline(after *Node, items []Item) []Edit {
	container := after.Parent
	s := d.styleAfter(container, after)
	text := s.inline(items)
	if after != container.Last() {
		return []Edit{Insert(d.File, after.nextStart(), text+", ")}
	}
	end := d.contentEnd(container)
	if d.endsInLineComment(container, end) {
		return d.Append(container, items...)
	}
	space := " "
	line := d.File.LineAt(end)
	if line.End-line.Start+len(text) > longLine && !d.isOneLine() && !d.endsInComment(container, end) {
		space = s.eol + s.indent
		text = s.hanging(items)
	}
	if d.commaAfter(after) != noComma {
		return []Edit{Insert(d.File, end, space+text+",")}
	}
	return []Edit{Insert(d.File, end, ","+space+text)}
}

// hanging writes items each on a line, with no line break before the first or after the last.
func (s style) hanging(items []Item) string {
	texts := make([]string, len(items))
	for i := range items {
		texts[i] = s.inline(items[i : i+1])
	}
	return strings.Join(texts, ","+s.eol+s.indent)
}

// addLines puts lines after an item that ends its own. lines is given the comma
// that must end them, if any.
func (d *Document) addLines(after *Node, lines func(lastComma string) string) []Edit {
	lineEnd := d.File.LineAt(after.End).End
	if d.commaAfter(after) != noComma {
		return []Edit{Insert(d.File, lineEnd, lines(","))}
	}
	// As one edit it can be made along with others of its kind, each of which brings its comma.
	if after.End == lineEnd && strings.HasSuffix(lines(","), ",") {
		return []Edit{Insert(d.File, lineEnd, ","+lines(""))}
	}
	return []Edit{Insert(d.File, after.End, ","), Insert(d.File, lineEnd, lines(""))}
}

// Append returns the edits that add items at the end of a container in
// brackets, each on a line of its own.
func (d *Document) Append(container *Node, items ...Item) []Edit {
	var edits []Edit
	last := container.Last()
	lastComma := ""
	switch {
	case last == nil:
	case d.commaAfter(last) == noComma:
		edits = append(edits, Insert(d.File, last.End, ","))
	default:
		lastComma = ","
	}
	s := d.styleAfter(container, last)
	end := d.contentEnd(container)
	gap := d.File.Text[end : container.End-1]
	if lineBreak := strings.IndexAny(gap, "\r\n"); lineBreak >= 0 {
		s.eol = lineBreakAt(gap, lineBreak)
		text := s.lines(items, lastComma)
		if d.looksInline(container, last, end) {
			text += s.eol // the empty line says that the bracket was not joined
		}
		return append(edits, Insert(d.File, end+lineBreak, text))
	}
	closing := s.eol + d.File.indentAt(container.Start)
	if d.looksInline(container, last, end) && gap == d.padding(container, last) {
		whole := Span{File: d.File, Start: end, End: end + len(gap)}
		return append(edits, Edit{Span: whole, New: s.lines(items, lastComma) + closing})
	}
	s.indent += joinedMark
	return append(edits, Insert(d.File, end, s.lines(items, lastComma)+closing))
}

// Replace returns the edit that writes a container in place of a scalar.
func (d *Document) Replace(scalar *Node, container Item) []Edit {
	s := d.styleAfter(scalar.Parent, scalar)
	switch {
	case scalar.Parent.Block:
		// A comment on the line stays there, behind the key.
		colonEnd := len(strings.TrimRight(d.File.Text[:scalar.Start], blank))
		lines := s.inside(container).block(container.Items)
		return []Edit{Delete(d.File, colonEnd, scalar.End), Insert(d.File, d.blockEnd(scalar), lines)}
	case scalar.YAML && container.hasComment():
		return nil
	case scalar.YAML || !d.leadsLine(scalar) && !container.hasComment():
		return []Edit{{Span: scalar.Span, New: s.inlineValue(container)}}
	default:
		s.indent = d.File.indentAt(scalar.Start)
		return []Edit{{Span: scalar.Span, New: s.value(container)}}
	}
}

// Collapse undoes Replace: it writes the value of a container's first item in
// place of the container.
func (d *Document) Collapse(container *Node) []Edit {
	value := container.Items[0].Source()
	if !container.Block {
		return []Edit{{Span: container.Span, New: value}}
	}
	colonEnd := container.Key.End + strings.IndexByte(d.File.Text[container.Key.End:], ':') + 1
	keyLine := d.File.LineAt(colonEnd)
	return []Edit{Insert(d.File, colonEnd, " "+value), Delete(d.File, keyLine.End, d.blockEnd(container))}
}

// Annotate returns the edit that puts a comment right after a JSON item and its comma.
func (d *Document) Annotate(item *Node, words string) Edit {
	at := item.End
	if rest := d.File.Text[at:]; strings.HasPrefix(strings.TrimLeft(rest, spaces), ",") {
		at += strings.IndexByte(rest, ',') + 1
	}
	if d.File.restOfLine(at) == "" {
		return Insert(d.File, at, " // "+words)
	}
	return Insert(d.File, at, " /* "+words+" */")
}
