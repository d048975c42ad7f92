package source

import (
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// ParseJSONC reads a file as OpenCode reads its config: with a BOM, comments,
// trailing commas and placeholders.
func ParseJSONC(f *File, subs Substitutions) *Document {
	doc := parseJSONC(f, subs)
	doc.blameMangling(func(straightened *File) *Document { return parseJSONC(straightened, subs) })
	return doc
}

func parseJSONC(f *File, subs Substitutions) *Document {
	if f.IsUTF16() {
		return &Document{File: f, Err: malformed(f.Start(), "the file is saved as UTF-16", "save it as UTF-8")}
	}
	return parseWith(f, subs, func(p *parser, t *text) {
		retry := *p
		p.jsonc(t, verbatim)
		if p.doc.Err != nil && p.doc.Err.Checked() && subs.EscapeEnvOnError && len(p.doc.Placeholders) > 0 {
			*p.doc = Document{File: f, Actions: p.doc.Actions}
			retry.jsonc(t, escaped)
		}
	})
}

// jsonc parses the text. insertEnv says how the values of variables go into it.
func (p *parser) jsonc(t *text, insertEnv insertion) {
	p.text = p.expand(t, insertEnv)
	if p.text == nil {
		p.fail(OverLimit(p.doc.File.Start(), "its placeholders expand to too much text"))
		return
	}
	p.doubts.settle()
	lexed := p.lex()
	p.doc.Comments = lexed.comments
	p.sortOutPlaceholders(lexed)
	if lexed.err != nil {
		p.fail(lexed.err)
		return
	}
	value, err := hujson.Parse(lexed.plain)
	if err != nil {
		p.fail(p.explain(lexed, err))
		return
	}
	p.doc.Root = p.fromJSON(value, nil)
}

// sortOutPlaceholders forgets the variables in comments, and marks the placeholders outside strings.
func (p *parser) sortOutPlaceholders(lexed lexed) {
	p.doc.Placeholders = slices.DeleteFunc(p.doc.Placeholders, func(h Placeholder) bool {
		return !h.IsFile && h.State != Absent && h.overlaps(lexed.comments)
	})
	var bare []Span
	for _, at := range lexed.bareHoles {
		bare = append(bare, p.span(at, at+len(hole)))
	}
	for i := range p.doc.Placeholders {
		p.doc.Placeholders[i].Bare = p.doc.Placeholders[i].overlaps(bare)
	}
}

func (p *parser) fromJSON(value hujson.Value, parent *Node) *Node {
	n := &Node{Span: p.span(value.StartOffset, value.EndOffset), Parent: parent}
	switch v := value.Value.(type) {
	case *hujson.Object:
		n.Kind = Object
		n.Items = make([]*Node, len(v.Members))
		for i, member := range v.Members {
			n.Items[i] = p.fromJSON(member.Value, n)
			n.Items[i].Key = p.fromJSON(member.Name, n)
		}
	case *hujson.Array:
		n.Kind = Array
		n.Items = make([]*Node, len(v.Elements))
		for i, element := range v.Elements {
			n.Items[i] = p.fromJSON(element, n)
		}
	case hujson.Literal:
		n.Kind, n.Text = literalOf(v.Kind(), p.text.s[value.StartOffset:value.EndOffset])
	}
	p.doubts.mark(n)
	return n
}

// literalOf returns the kind and the value of a JSON literal.
func literalOf(kind hujson.Kind, written string) (Kind, string) {
	switch {
	case written == hole:
		return Opaque, written
	case kind == '"':
		return String, strings.ToValidUTF8(unquote(written), "\ufffd")
	case kind == '0':
		return Number, written
	case kind == 't' || kind == 'f':
		return Bool, written
	default:
		return Null, written
	}
}
