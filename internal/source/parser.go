package source

import "strings"

// parser holds one attempt at reading a file.
type parser struct {
	doc           *Document
	substitutions Substitutions
	doubts        doubts
	text          *text
	values        int
}

// parseWith runs read on the file's text or, for a template, on each reading
// of it until one parses.
func parseWith(f *File, subs Substitutions, read func(*parser, *text)) *Document {
	base := newText(f.Text)
	if !f.Template || !strings.Contains(f.Text, "{{") {
		p := &parser{doc: &Document{File: f}, substitutions: subs}
		read(p, base)
		return p.doc
	}
	tmpl, err := parseTemplate(f, base)
	if err != nil {
		return &Document{File: f, Err: err}
	}
	var first *Document
	certain := true // that the fault is there whatever the template's data
	for _, r := range readings {
		rendered, how := tmpl.render(f, r)
		p := &parser{doc: &Document{File: f, Actions: how.actions}, substitutions: subs, doubts: how.doubts}
		if read(p, rendered); p.doc.Err == nil || p.doc.Err.Kind == OverLimit {
			return p.doc
		}
		if first == nil {
			first = p.doc
		}
		lone := how.hasLone && len(p.doc.Actions) > 0
		certain = certain && !lone && p.doc.Err.At == first.Err.At && !p.nearDoubt(p.doc.Err.At)
	}
	if !certain {
		first.Err = &Error{Kind: Unknowable, At: first.Err.At, Cause: "its structure depends on template data"}
	}
	first.Err.Repair = nil
	return first
}

// nearDoubt reports whether a template block touches the span, but for blanks.
func (p *parser) nearDoubt(at Span) bool {
	text := at.File.Text
	around := Span{at.File, len(strings.TrimRight(text[:at.Start], blank)) - 1, len(text) - len(strings.TrimLeft(text[at.End:], blank)) + 1}
	return around.overlaps(p.doubts.conditional)
}

const blank = " \t\r\n"

func (p *parser) span(start, end int) Span { return p.text.span(p.doc.File, start, end) }

func (p *parser) fail(kind ErrorKind, at Span, cause, advice string) {
	p.doc.Root, p.doc.Err = nil, &Error{Kind: kind, At: at, Cause: cause, Advice: advice}
}

// isUTF16 reports whether the text is what PowerShell's `>` writes.
func isUTF16(text string) bool {
	return strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff") ||
		len(text) >= 4 && (text[0] == 0 && text[2] == 0) != (text[1] == 0 && text[3] == 0)
}
