package source

import (
	"slices"
	"strings"
)

// This file answers questions about the whitespace around JSON items.

// indentAt returns the indent of the line that holds the offset, and whether
// nothing but that indent comes before the offset.
func (f *File) indentAt(offset int) (string, bool) {
	line := f.LineAt(offset)
	indent := line.Source()[:len(line.Source())-len(strings.TrimLeft(line.Source(), " \t"))]
	return indent, line.Start+len(indent) == offset
}

// commaIn returns the offset of the comma in a gap between items, or -1.
func (d *Document) commaIn(start, end int) int {
	for _, comment := range append(slices.Clone(d.CommentsIn(Span{d.File, start, end})), Span{d.File, end, end}) {
		if at := strings.IndexByte(d.File.Text[start:comment.Start], ','); at >= 0 {
			return start + at
		}
		start = comment.End
	}
	return -1
}

// step is one level of indentation inside a container.
func (d *Document) step(container *Node) string {
	if container != d.Root {
		if indent, leads := d.File.indentAt(d.Root.Items[0].Extent().Start); leads && indent != "" {
			return indent
		}
	}
	return "  "
}

// indentAfter returns the indent for an item that follows previous, which is
// nil in an empty container.
func (d *Document) indentAfter(container, previous *Node) string {
	if previous != nil {
		if indent, leads := d.File.indentAt(previous.Extent().Start); leads {
			return indent
		}
	}
	indent, _ := d.File.indentAt(container.Start)
	return indent + d.step(container)
}

// Adding an item on a line of its own may have to break a line. Removing it
// must then give back the same bytes, so the new line records which it was:
// one more space of indent marks the less usual of the two layouts.
const layoutMark = " "

// usuallyJoined reports whether a container's closing bracket would be
// expected on the same line as what comes before it: only if it is empty.
func usuallyJoined(container *Node, contentEnd int) bool {
	return contentEnd == container.Start+1
}

// breakBefore returns where the line break that ends the text before an offset starts.
func breakBefore(text string, offset int) int {
	if strings.HasSuffix(text[:offset], "\r\n") {
		return offset - 2
	}
	return offset - 1
}

// endsInLineComment reports whether a // comment runs up to the offset.
func (d *Document) endsInLineComment(container *Node, offset int) bool {
	comments := d.CommentsIn(Span{d.File, container.Start, offset})
	if len(comments) == 0 {
		return false
	}
	last := comments[len(comments)-1]
	return last.End == offset && strings.HasPrefix(last.Source(), "//")
}
