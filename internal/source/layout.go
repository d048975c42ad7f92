package source

import (
	"sort"
	"strings"
)

// This file answers questions about the whitespace around items.

const (
	spaces      = " \t"
	defaultStep = "  "
	noComma     = -1
	// joinedMark is one more space of indent. Append gives it to an item whose
	// closing bracket it had to take from an unusual place, so that Remove can
	// put the bracket back there.
	joinedMark = " "
)

// indentAt returns the indent of the line that holds the offset.
func (f *File) indentAt(offset int) string {
	line := f.LineAt(offset).Source()
	return line[:len(line)-len(strings.TrimLeft(line, spaces))]
}

// leadsLine reports whether nothing but an indent comes before the offset on its line.
func (f *File) leadsLine(offset int) bool {
	return f.LineAt(offset).Start+len(f.indentAt(offset)) == offset
}

// restOfLine returns what follows the offset on its line, past any spaces.
func (f *File) restOfLine(offset int) string {
	return strings.TrimLeft(f.Text[offset:max(offset, f.LineAt(offset).End)], spaces)
}

// trimBack moves an offset back over the characters that stand before it.
func (f *File) trimBack(offset int, characters string) int {
	return len(strings.TrimRight(f.Text[:offset], characters))
}

// breakBefore returns where the line break that ends the text before an offset starts.
func breakBefore(text string, offset int) int {
	if strings.HasSuffix(text[:offset], "\r\n") {
		return offset - 2
	}
	return offset - 1
}

// Last returns a container's last item, or nil.
func (n *Node) Last() *Node {
	if len(n.Items) == 0 {
		return nil
	}
	return n.Items[len(n.Items)-1]
}

// Previous returns the item before this one in its container, or nil.
func (n *Node) Previous() *Node {
	items := n.Parent.Items
	at := sort.Search(len(items), func(i int) bool { return items[i].Start >= n.Start })
	if at == 0 {
		return nil
	}
	return items[at-1]
}

func (d *Document) leadsLine(item *Node) bool { return d.File.leadsLine(item.Extent().Start) }

// endsLine reports whether only its comma and comments follow an item on its line.
func (d *Document) endsLine(item *Node) bool {
	lineEnd := d.File.LineAt(item.End).End
	trailing := d.Trailing(item)
	commentsEnd := len(trailing) == 0 || trailing[len(trailing)-1].End <= lineEnd
	return item.nextStart() > lineEnd && d.commaAfter(item) < lineEnd && commentsEnd
}

// isOneLine reports whether all of the document's values are on one line.
func (d *Document) isOneLine() bool {
	return !d.Root.Block && d.File.LineAt(d.Root.Start).End >= d.Root.End
}

// commaAfter returns the offset of the comma that follows an item, or noComma.
func (d *Document) commaAfter(item *Node) int {
	gap := Span{File: d.File, Start: item.End, End: item.nextStart()}
	for _, comment := range d.CommentsIn(gap) {
		if at := strings.IndexByte(d.File.Text[gap.Start:comment.Start], ','); at >= 0 {
			return gap.Start + at
		}
		gap.Start = comment.End
	}
	if at := strings.IndexByte(d.File.Text[gap.Start:max(gap.Start, gap.End)], ','); at >= 0 {
		return gap.Start + at
	}
	return noComma
}

// contentEnd returns where the last item, comma or comment of a container in brackets ends.
func (d *Document) contentEnd(container *Node) int {
	end := d.File.trimBack(container.End-1, blank)
	if comments := d.CommentsIn(container.Span); len(comments) > 0 {
		return max(end, comments[len(comments)-1].End) // a comment may end in spaces
	}
	return end
}

// blockEnd returns where the last line of an item in a YAML block ends.
func (d *Document) blockEnd(item *Node) int {
	// The last setting may be text of several lines, of which a node holds the first.
	if end, closed := FrontmatterEnd(d.File.Text); closed && item == d.Root.Last() && item.Kind == String {
		return breakBefore(d.File.Text, end-len(fence))
	}
	return d.File.LineAt(item.End).End
}

// styleAfter returns the style for items that follow previous, which is nil in an empty container.
func (d *Document) styleAfter(container, previous *Node) style {
	s := style{
		yaml:      container.YAML,
		container: container.Kind,
		indent:    d.indentAfter(container, previous),
		step:      d.step(),
		eol:       d.File.EOL(),
		flowItems: container.Kind == Array && previous.Is(Object) && !previous.Block,
		objects:   styleOfObject(previous),
	}
	s.singleQuotes = s.yaml && previous != nil && strings.HasPrefix(previous.Head().Source(), "'")
	s.quotedValues = s.yaml && previous.Is(String) && isPlainWord(previous.Text) && previous.Source() != previous.Text
	if last := container.Last(); last != nil && !container.Block && d.commaAfter(last) != noComma {
		s.trailingComma = ","
	}
	return s
}

// styleOfObject returns how an element of a list is written, if it is an object in brackets.
func styleOfObject(n *Node) objectStyle {
	switch {
	case !n.Is(Object) || n.Key != nil || n.Block || len(n.Items) == 0:
		return padded
	case n.Items[0].Extent().Start == n.Start+1:
		return tight
	case n.File.leadsLine(n.Items[0].Extent().Start):
		return spread
	default:
		return padded
	}
}

// step returns one level of the document's indentation.
func (d *Document) step() string {
	for _, item := range d.Root.Items {
		if item.Block && len(item.Items) > 0 {
			item = item.Items[0]
		}
		if indent := d.File.indentAt(item.Extent().Start); indent != "" && d.leadsLine(item) {
			return indent
		}
	}
	return defaultStep
}

// indentAfter returns the indent for an item that follows previous, which is
// nil in an empty container.
func (d *Document) indentAfter(container, previous *Node) string {
	switch {
	case container.Block && container.Kind == Object: // whose first key may follow a dash
		return strings.Repeat(" ", previous.Extent().Position().Column-1)
	case previous != nil && (container.Block || d.leadsLine(previous)):
		return d.File.indentAt(previous.Extent().Start)
	case container == d.Root: // whose new item would otherwise set the step
		return d.File.indentAt(container.Start) + defaultStep
	default:
		return d.File.indentAt(container.Start) + d.step()
	}
}

// looksInline reports whether a container's closing bracket would be expected
// right after its content, if that ended with previous and at the offset.
func (d *Document) looksInline(container, previous *Node, end int) bool {
	switch {
	case d.endsInLineComment(container, end):
		return false
	case previous == nil:
		return end == container.Start+1
	default:
		return !d.leadsLine(previous) && container.Items[0].Extent().Line() == container.Line()
	}
}

// padding returns the spaces expected before the closing bracket of an inline
// container: as many as follow the opening one.
func (d *Document) padding(container, last *Node) string {
	if last == nil {
		return ""
	}
	inside := d.File.Text[container.Start+1:]
	return inside[:len(inside)-len(strings.TrimLeft(inside, spaces))]
}

// endsInComment reports whether a comment of the container runs up to the offset.
func (d *Document) endsInComment(container *Node, offset int) bool {
	comments := d.CommentsIn(Span{File: d.File, Start: container.Start, End: offset})
	return len(comments) > 0 && comments[len(comments)-1].End == offset
}

// endsInLineComment is endsInComment for a comment that needs a line break after it.
func (d *Document) endsInLineComment(container *Node, offset int) bool {
	comments := d.CommentsIn(Span{File: d.File, Start: container.Start, End: offset})
	return d.endsInComment(container, offset) && !strings.HasPrefix(comments[len(comments)-1].Source(), "/*")
}
