package source

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// ParseJSONC reads a file as OpenCode reads its config: with a BOM, comments,
// trailing commas and placeholders.
func ParseJSONC(f *File, subs Substitutions) *Document {
	if isUTF16(f.Text) {
		return &Document{File: f, Err: &Error{At: f.Start(), Cause: "the file is saved as UTF-16", Advice: "save it as UTF-8"}}
	}
	return parseWith(f, subs, func(p *parser, t *text) {
		retry := *p
		p.jsonc(t, false)
		if p.doc.Err != nil && p.doc.Err.Checked() && subs.EscapeEnvOnError && len(p.doc.Placeholders) > 0 {
			*p.doc = Document{File: f, Actions: p.doc.Actions}
			retry.jsonc(t, true)
		}
	})
}

func (p *parser) jsonc(t *text, escapeEnv bool) {
	var ok bool
	if p.text, ok = p.expand(t, escapeEnv); !ok {
		p.fail(OverLimit, p.doc.File.Start(), "its placeholders expand to too much text", "")
		return
	}
	p.doubts.settle()
	lexed := lex(p.text.s)
	for _, comment := range lexed.comments {
		p.doc.Comments = append(p.doc.Comments, p.span(comment[0], comment[1]))
	}
	var bare []Span
	for _, at := range lexed.bareHoles {
		bare = append(bare, p.span(at, at+len(hole)))
	}
	p.doc.Placeholders = slices.DeleteFunc(p.doc.Placeholders, func(h Placeholder) bool {
		return h.State != Absent && h.overlaps(p.doc.Comments) && !h.IsFile
	})
	for i := range p.doc.Placeholders {
		p.doc.Placeholders[i].Bare = p.doc.Placeholders[i].overlaps(bare)
	}
	if lexed.overLimit != "" {
		p.fail(OverLimit, p.span(lexed.stoppedAt, lexed.stoppedAt+1), lexed.overLimit, "")
		return
	}
	value, err := hujson.Parse(lexed.plain)
	if err != nil {
		p.explain(lexed, err)
		return
	}
	p.doc.Root = p.fromJSON(value, nil)
}

func (p *parser) fromJSON(value hujson.Value, parent *Node) *Node {
	n := &Node{Span: p.span(value.StartOffset, value.EndOffset), Parent: parent}
	switch v := value.Value.(type) {
	case *hujson.Object:
		n.Kind, n.Items = Object, make([]*Node, len(v.Members))
		for i, member := range v.Members {
			n.Items[i] = p.fromJSON(member.Value, n)
			n.Items[i].Key = p.fromJSON(member.Name, n)
		}
	case *hujson.Array:
		n.Kind, n.Items = Array, make([]*Node, len(v.Elements))
		for i, element := range v.Elements {
			n.Items[i] = p.fromJSON(element, n)
		}
	case hujson.Literal:
		n.Text = p.text.s[value.StartOffset:value.EndOffset]
		switch kind := v.Kind(); {
		case n.Text == hole:
			n.Kind = Opaque
		case kind == '"':
			n.Kind, n.Text = String, strings.ToValidUTF8(unquote(n.Text), "\ufffd")
		case kind == '0':
			n.Kind = Number
		case kind == 't' || kind == 'f':
			n.Kind = Bool
		}
	}
	p.doubts.mark(n)
	return n
}

// lexed is a text made fit for the JSON library, which differs from OpenCode on
// what a comment may hold and has no limits of its own.
type lexed struct {
	plain     []byte // same length, with no BOM, comments or holes
	comments  [][2]int
	bareHoles []int
	overLimit string
	stoppedAt int
}

func lex(s string) lexed {
	out := lexed{plain: []byte(s)}
	blankOut := func(start, end int) {
		for i := start; i < end; i++ {
			out.plain[i] = ' '
		}
	}
	if strings.HasPrefix(s, BOM) {
		blankOut(0, len(BOM))
	}
	depth, values := 0, 0
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '"':
			for i++; i < len(s) && s[i] != '"' && s[i] != '\n'; i++ {
				if s[i] == hole[0] || s[i] == '\\' && strings.HasPrefix(s[i+1:], hole) {
					out.plain[i] = 'x'
				} else if s[i] == '\\' {
					i++
				}
			}
		case '/':
			if length := commentLength(s[i:]); length > 0 {
				out.comments = append(out.comments, [2]int{i, i + length})
				blankOut(i, i+length)
				i += length - 1
			}
		case hole[0]:
			out.bareHoles = append(out.bareHoles, i)
			i += copy(out.plain[i:], `""`) - 1
		case '[', '{':
			depth, values = depth+1, values+1
		case ']', '}':
			depth--
		case ',':
			values++
		}
		switch {
		case depth > MaxDepth:
			out.overLimit, out.stoppedAt = tooDeep, i
			return out
		case values > MaxValues:
			out.overLimit, out.stoppedAt = tooMany, i
			return out
		}
	}
	return out
}

var (
	tooDeep = fmt.Sprintf("it nests more than %d levels deep", MaxDepth)
	tooMany = fmt.Sprintf("it has more than %d values", MaxValues)
)

// commentLength returns the length of the complete comment that starts the text.
func commentLength(s string) int {
	if strings.HasPrefix(s, "//") {
		if end := strings.IndexAny(s, "\r\n"); end >= 0 {
			return end
		}
		return len(s)
	}
	if rest, ok := strings.CutPrefix(s, "/*"); ok {
		if end := strings.Index(rest, "*/"); end >= 0 {
			return end + len("/**/")
		}
	}
	return 0
}
