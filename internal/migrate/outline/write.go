package outline

import (
	"slices"
	"strings"

	"ocvet/internal/source"
)

// Written is the new text of a file.
type Written struct {
	Text    string
	anchors []anchor
}

// anchor says on which line of the new text an entry stands.
type anchor struct {
	from source.Span
	line int
	// copied is set if the entry's lines are as they were.
	copied bool
}

// LineOf returns the line of the new text that stands for a span of the old.
func (w Written) LineOf(old source.Span) int {
	// An entry comes after those that hold it.
	for _, anchor := range slices.Backward(w.anchors) {
		if !anchor.from.Holds(old) {
			continue
		}
		if anchor.copied {
			return anchor.line + old.Line() - anchor.from.Line()
		}
		return anchor.line
	}
	return 1
}

// writer writes entries in the style of the file that they were read from.
type writer struct {
	out     strings.Builder
	line    int
	anchors []anchor
	eol     string
	// step is one level of indentation.
	step string
	// trailingCommas is what new containers get.
	trailingCommas bool
}

// Write returns the whole file with the root as it now is.
func (o *Outline) Write() Written {
	w := &writer{line: 1, eol: o.doc.File.EOL(), step: stepOf(o.doc.Root), trailingCommas: o.Root.layout.trailingComma}
	w.write(o.text[:o.body.Start])
	if o.doc.Root.YAML {
		w.frontmatter(o.Root)
	} else {
		w.jsonValue(o.Root, indentAt(o.body))
	}
	w.write(o.text[o.body.End:])
	return Written{Text: w.out.String(), anchors: w.anchors}
}

// stepOf returns how far the first indented key stands to the right of its parent.
func stepOf(root *source.Node) string {
	for n := range root.All() {
		if n.Key == nil {
			continue
		}
		step, deeper := strings.CutPrefix(indentAt(n.Key.Span), indentAt(n.Parent.Head()))
		if deeper && step != "" {
			return step
		}
	}
	return "  "
}

func (w *writer) write(text string) {
	w.out.WriteString(text)
	w.line += strings.Count(text, "\n")
}

func (w *writer) newLine(indent string) { w.write(w.eol + indent) }

func (w *writer) mark(e *Entry) {
	if e.From.File != nil {
		w.anchors = append(w.anchors, anchor{from: e.From, line: w.line, copied: e.copied.File != nil})
	}
}

// lines writes each child, with its remarks, on lines of its own.
func (w *writer) lines(container *Entry, indent string, child func(*Entry)) {
	atStart := true
	blank := false
	begin := func() {
		if blank && !atStart {
			w.newLine("")
		}
		w.newLine(indent)
		atStart = false
		blank = false
	}
	comments := func(lines []string) {
		for _, line := range lines {
			if line == "" {
				blank = true
				continue
			}
			begin()
			w.write(line)
		}
	}
	for _, e := range container.children {
		comments(e.Above)
		if e.removed {
			w.mark(e)
			comments(Remarks{After: e.After}.comments())
			continue
		}
		begin()
		w.mark(e)
		child(e)
	}
	comments(container.footer)
}

// copy writes a value as it was, with its later lines moved to a new indent.
func (w *writer) copy(e *Entry, indent string) {
	oldIndent := indentAt(e.copied)
	start := e.copied.Start
	for {
		length := strings.IndexByte(e.copied.File.Text[start:e.copied.End], '\n')
		if length < 0 {
			w.write(e.copied.File.Text[start:e.copied.End])
			return
		}
		w.write(strings.TrimSuffix(e.copied.File.Text[start:start+length], "\r") + w.eol)
		start += length + 1
		line := e.copied.File.LineAt(start).Source()
		if line != "" && strings.HasPrefix(line, oldIndent) && !insideComment(e.doc, start) {
			w.write(indent)
			start += len(oldIndent)
		}
	}
}

func insideComment(doc *source.Document, offset int) bool {
	next, _ := slices.BinarySearchFunc(doc.Comments, offset, func(c source.Span, at int) int { return c.Start - at })
	return next > 0 && doc.Comments[next-1].End > offset
}

func (w *writer) after(e *Entry) {
	if e.After != "" {
		w.write(" " + e.After)
	}
}

// hasComments reports whether any comment stands between a container's brackets.
func (e *Entry) hasComments() bool {
	return len(e.footer) > 0 || slices.ContainsFunc(e.children, func(child *Entry) bool {
		return len(child.comments()) > 0
	})
}

// fitsOneLine reports whether a value can be written without a line break.
func (e *Entry) fitsOneLine() bool {
	if e.kind != source.Object && e.kind != source.Array {
		return e.copied.File == nil || !strings.Contains(e.copied.Source(), "\n")
	}
	children := e.Children()
	needsMore := slices.ContainsFunc(children, func(child *Entry) bool { return !child.fitsOneLine() })
	return (e.layout.oneLine || len(children) == 0) && !needsMore && !e.hasComments()
}

func (e *Entry) brackets() (opening, closing string) {
	if e.kind == source.Array {
		return "[", "]"
	}
	return "{", "}"
}

// row writes a container on one line.
func (w *writer) row(e *Entry, child func(*Entry)) {
	opening, closing := e.brackets()
	children := e.Children()
	padding := ""
	if e.layout.padded && len(children) > 0 {
		padding = " "
	}
	w.write(opening + padding)
	for i, item := range children {
		if i > 0 {
			w.write(", ")
		}
		child(item)
	}
	w.write(padding + closing)
}
