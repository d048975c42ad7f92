package outline

import (
	"slices"
	"strings"

	"ocvet/internal/source"
)

// Outline is a file whose top-level object can be rewritten.
type Outline struct {
	Root *Entry

	doc *source.Document
	// text is the whole file, and body the part of it that Root replaces.
	text string
	body source.Span
}

// Read returns the outline of a document whose root is an object. The text is
// that of the whole file. It reports false if the root is not Plain.
func Read(doc *source.Document, text string) (*Outline, bool) {
	body := doc.Root.Span
	plain := Plain(doc, doc.Root)
	if doc.Root.YAML {
		end, closed := source.FrontmatterEnd(doc.File.Text)
		body.Start = strings.IndexByte(doc.File.Text, '\n') + 1
		lastLetter := len(strings.TrimRight(doc.File.Text[:max(end-len("---"), 0)], " \t\r\n"))
		body.End = doc.File.LineAt(lastLetter).End
		plain = closed && len(doc.Actions) == 0 && AllPlain(doc, doc.Root)
	}
	if !plain {
		return nil, false
	}
	root := &Entry{Node: doc.Root, doc: doc, copied: body}
	root.open()
	root.layout.oneLine = false
	return &Outline{Root: root, doc: doc, text: text, body: body}, true
}

// TakeAll returns the members of the root, after the comments around it, and leaves it empty.
func (o *Outline) TakeAll() []*Entry {
	var around Remarks
	for _, comment := range o.doc.Comments {
		if !o.body.Holds(comment) {
			around.Above = append(around.Above, comment.Source())
		}
	}
	return append([]*Entry{Remark(around)}, o.Root.TakeItems()...)
}

// Plain reports whether a container's items stand in it one after the other,
// with nothing between them but punctuation and comments. They do not if they
// come from a placeholder, a template's logic or a YAML alias.
func Plain(doc *source.Document, container *source.Node) bool {
	if !container.Is(source.Object) && !container.Is(source.Array) {
		return true
	}
	at := container.Start
	if !container.YAML {
		at++
	}
	for _, item := range container.Items {
		for _, part := range []*source.Node{item.Key, item} {
			if part == nil {
				continue
			}
			if part.Start < at || !container.YAML && !onlyPunctuation(doc, at, part.Start) {
				return false
			}
			at = part.End
		}
	}
	return container.YAML || at < container.End && onlyPunctuation(doc, at, container.End-1)
}

// AllPlain reports whether a value and all the containers in it are Plain.
func AllPlain(doc *source.Document, value *source.Node) bool {
	for n := range value.All() {
		if !Plain(doc, n) {
			return false
		}
	}
	return true
}

func onlyPunctuation(doc *source.Document, start, end int) bool {
	return strings.Trim(withoutComments(doc, start, end), ",: \t\r\n") == ""
}

func withoutComments(doc *source.Document, start, end int) string {
	var text strings.Builder
	for _, comment := range doc.CommentsIn(source.Span{File: doc.File, Start: start, End: end}) {
		text.WriteString(doc.File.Text[start:comment.Start])
		start = comment.End
	}
	return text.String() + doc.File.Text[start:end]
}

// open turns a copied container into children, each of which is copied.
func (e *Entry) open() {
	if e.copied.File == nil || !e.is(source.Object) && !e.is(source.Array) {
		return
	}
	values := valueSpans(e.Node, e.copied)
	remarks, footer := shareOut(e.doc, e.copied, values)
	for i, item := range e.Node.Items {
		child := &Entry{Name: item.Name(), Node: item, From: item.Extent(), Remarks: remarks[i], doc: e.doc}
		child.copied = values[i]
		if item.Key != nil {
			child.key = item.Key.Source()
		}
		e.children = append(e.children, child)
	}
	e.kind = e.Node.Kind
	e.footer = footer
	e.layout = layoutOf(e.doc, e.Node)
	e.copied = source.Span{}
	e.retireDuplicates()
}

// retireDuplicates keeps a key that is written twice from coming back once the
// later one is renamed.
func (e *Entry) retireDuplicates() {
	seen := map[string]bool{}
	for _, child := range slices.Backward(e.children) {
		if seen[child.Name] && e.kind == source.Object {
			child.Retire("Written again below:")
		}
		seen[child.Name] = true
	}
}

// valueSpans returns where the value of each item is written. In a YAML block
// that is all from the colon to the end of the item's last line.
func valueSpans(container *source.Node, whole source.Span) []source.Span {
	spans := make([]source.Span, len(container.Items))
	for i, item := range container.Items {
		spans[i] = item.Span
		if !container.Block || item.Key == nil {
			continue
		}
		limit := whole.End
		if i+1 < len(container.Items) {
			limit = item.File.LineAt(container.Items[i+1].Key.Start).Start
		}
		spans[i].Start = item.Key.End + strings.IndexByte(item.File.Text[item.Key.End:], ':') + 1
		spans[i].End = blockEnd(item.Key, limit)
	}
	return spans
}

// blockEnd returns where the lines of a YAML member end, without the blank lines
// and the comments that lead up to the next member.
func blockEnd(key *source.Node, limit int) int {
	file := key.File
	indent := len(indentAt(key.Span))
	line := file.LineAt(max(limit-1, key.Start))
	for line.Start > key.Start {
		text := strings.TrimSpace(line.Source())
		if text != "" && (text[0] != '#' || len(indentAt(line)) > indent) {
			break
		}
		line = file.LineAt(line.Start - 1)
	}
	return line.End
}

// indentAt returns the indent of the line on which a span starts.
func indentAt(span source.Span) string {
	line := span.File.LineAt(span.Start).Source()
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func layoutOf(doc *source.Document, container *source.Node) layout {
	if container.YAML || len(container.Items) == 0 {
		return layout{}
	}
	last := container.Items[len(container.Items)-1]
	return layout{
		oneLine:       container.File.LineAt(container.Start).End >= container.End,
		padded:        container.File.Text[container.Start+1] == ' ',
		trailingComma: strings.Contains(withoutComments(doc, last.End, container.End), ","),
	}
}
