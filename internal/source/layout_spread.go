package source

import (
	"slices"
	"sort"
	"strings"
)

// mostSpread bounds the text that is laid out anew. Nobody wrote a longer line by hand.
const mostSpread = 2000

// Spread lays out anew a one-line container that edits add too much to: each of
// its items gets a line, as a person would do it. Other edits are returned as they are.
func (d *Document) Spread(edits []Edit) []Edit {
	container := d.oneLineAround(edits)
	if container == nil {
		return edits
	}
	grown := parseValue(editedText(container.Span, edits), container.YAML)
	if grown == nil || countValues(grown) <= countValues(container) {
		return edits
	}
	line := d.File.LineAt(container.Start)
	if fits(line.End-line.Start-len(container.Source()), grown) {
		return edits
	}
	if container == d.Root {
		return []Edit{{Span: container.Span, New: style{step: defaultStep, eol: d.File.EOL()}.spreadJSON(grown)}}
	}
	s := d.styleAfter(container.Parent, container)
	if !container.YAML {
		return []Edit{{Span: container.Span, New: s.spreadJSON(grown)}}
	}
	colonEnd := d.File.trimBack(container.Start, spaces)
	return []Edit{
		Delete(d.File, colonEnd, container.End),
		Insert(d.File, line.End, s.inside(Item{}).spreadYAML(grown)),
	}
}

// oneLineAround returns the container that holds all the edits and has a line to
// itself, or nil. One with comments in it does not count.
func (d *Document) oneLineAround(edits []Edit) *Node {
	holdsAll := func(n *Node) bool {
		for _, e := range edits {
			if e.File != d.File || e.Start <= n.Start || e.End >= n.End {
				return false
			}
		}
		return true
	}
	if d.Root == nil || len(edits) == 0 || d.File.Template {
		return nil
	}
	// A whole file on one line stays so, unless the edits break it anyway.
	breaksLine := func(e Edit) bool { return strings.Contains(e.New, d.File.EOL()) }
	if slices.ContainsFunc(edits, breaksLine) && holdsAll(d.Root) && d.canSpread(d.Root) {
		return d.Root
	}
	for n := d.Root; ; {
		after := sort.Search(len(n.Items), func(i int) bool { return n.Items[i].Start > edits[0].Start })
		if after == 0 || !holdsAll(n.Items[after-1]) {
			return nil
		}
		n = n.Items[after-1]
		if d.canSpread(n) {
			return n
		}
	}
}

func (d *Document) canSpread(n *Node) bool {
	isOneLine := n.End-n.Start <= mostSpread && d.File.LineAt(n.Start).End >= n.End
	isInBrackets := (n.Kind == Array || n.Kind == Object) && !n.Block
	canBecomeBlock := !n.YAML || n.Key != nil && n.Parent.Block
	return isOneLine && isInBrackets && canBecomeBlock && d.leadsLine(n) && len(d.CommentsIn(n.Span)) == 0
}

// editedText returns the text of a span with edits made that lie in it.
func editedText(span Span, edits []Edit) string {
	shifted := make([]Edit, len(edits))
	for i, e := range edits {
		shifted[i] = Edit{Span: Span{Start: e.Start - span.Start, End: e.End - span.Start}, New: e.New}
	}
	text, _ := Apply(span.Source(), shifted)
	return text
}

// parseValue reads a value in brackets. It returns nil for one that has comments.
func parseValue(text string, yaml bool) *Node {
	var doc *Document
	if yaml {
		doc = Reader{}.Frontmatter(&File{Text: fence + "\nvalue: " + text + "\n" + fence + "\n"})
	} else {
		doc = ParseJSONC(&File{Text: `{"value": ` + text + "}"}, Substitutions{})
	}
	if doc.Err != nil || len(doc.Comments) > 0 {
		return nil
	}
	return doc.Root.Get("value")
}

func countValues(n *Node) int {
	count := 0
	for range n.All() {
		count++
	}
	return count
}

// fits reports whether a value can stay as it is, on a line that has so much other text.
func fits(otherText int, n *Node) bool {
	text := n.Source()
	return len(n.Items) == 0 || otherText+len(text) <= longLine && !strings.Contains(text, "\n")
}

// keyText returns an item's key as it is written, with a colon, or "" in a list.
func keyText(item *Node) string {
	if item.Key == nil {
		return ""
	}
	return item.Key.Source() + ": "
}

// spreadJSON writes each item of a container on a line, and spreads those that do not fit on one.
func (s style) spreadJSON(container *Node) string {
	inner := s.inside(Item{})
	lines := make([]string, len(container.Items))
	for i, item := range container.Items {
		lead := inner.indent + keyText(item)
		lines[i] = s.eol + lead + item.Source()
		if !fits(len(lead), item) {
			lines[i] = s.eol + lead + inner.spreadJSON(item)
		}
	}
	opener, closer := Item{Kind: container.Kind}.brackets()
	return opener + strings.Join(lines, ",") + s.trailingComma + s.eol + s.indent + closer
}

// spreadYAML is spreadJSON for the lines of a block.
func (s style) spreadYAML(container *Node) string {
	var out strings.Builder
	for _, item := range container.Items {
		lead := s.indent + keyText(item)
		if item.Key == nil {
			lead += "- "
		}
		if fits(len(lead), item) {
			out.WriteString(s.eol + lead + item.Source())
		} else {
			out.WriteString(s.eol + strings.TrimRight(lead, spaces) + s.inside(Item{}).spreadYAML(item))
		}
	}
	return out.String()
}
