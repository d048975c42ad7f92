package source

import (
	"strings"
)

const blank = " \t\r\n"

// parser holds one attempt at reading a file.
type parser struct {
	doc           *Document
	substitutions Substitutions
	doubts        doubts
	text          *text
	values        int
	streamed      streamed
}

func (p *parser) span(start, end int) Span { return p.text.span(p.doc.File, start, end) }

func (p *parser) fail(err *Error) {
	p.doc.Root = nil
	p.doc.Err = err
}

// parseWith runs read on the file's text or, for a template, on each reading
// of it until one parses.
func parseWith(f *File, subs Substitutions, read func(*parser, *text)) *Document {
	base := newText(f.Text)
	if f.Template && strings.Contains(f.Text, "{{") {
		return parseReadings(f, base, subs, read)
	}
	p := &parser{doc: &Document{File: f}, substitutions: subs}
	read(p, base)
	return p.doc
}

func parseReadings(f *File, base *text, subs Substitutions, read func(*parser, *text)) *Document {
	tmpl, err := parseTemplate(f, base)
	if err != nil {
		return &Document{File: f, Err: err}
	}
	var first *Document
	certain := true // that the fault is there whatever the template's data
	for _, r := range readings {
		rendered, how := tmpl.render(f, r)
		p := &parser{doc: &Document{File: f, Actions: how.actions}, substitutions: subs, doubts: how.doubts}
		read(p, rendered)
		if p.doc.Err == nil || p.doc.Err.Kind == Unreadable {
			return p.doc
		}
		if first == nil {
			first = p.doc
		}
		lone := how.hasLone && len(p.doc.Actions) > 0
		certain = certain && !lone && p.doc.Err.At == first.Err.At && !p.nearDoubt(p.doc.Err.At)
	}
	if !certain {
		first.Err = unknowable(first.Err.At, "its structure depends on template data")
	}
	first.Err.Repair = nil
	return first
}

// nearDoubt reports whether a template block touches the span, but for blanks.
func (p *parser) nearDoubt(at Span) bool {
	text := at.File.Text
	before := strings.TrimRight(text[:at.Start], blank)
	after := strings.TrimLeft(text[at.End:], blank)
	around := Span{File: at.File, Start: len(before) - 1, End: len(text) - len(after) + 1}
	return around.overlaps(p.doubts.conditional)
}
