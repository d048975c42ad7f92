package source

import (
	"bytes"
	"strings"
)

// lexed is a text made fit for the JSON library, which differs from OpenCode on
// what a comment may hold and has no limits of its own.
type lexed struct {
	// plain has the same length as the text, with no BOM, comments or holes.
	plain     []byte
	comments  []Span
	bareHoles []int
	err       *Error
}

func (p *parser) lex() lexed {
	s := p.text.s
	out := lexed{plain: []byte(s)}
	if strings.HasPrefix(s, BOM) {
		out.blankOut(0, len(BOM))
	}
	var depth, values int
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '"':
			i = out.skipString(s, i)
		case '/':
			if length := commentLength(s[i:]); length > 0 {
				out.comments = append(out.comments, p.span(i, i+length))
				out.blankOut(i, length)
				i += length - 1
			}
		case hole[0]:
			out.bareHoles = append(out.bareHoles, i)
			copy(out.plain[i:], `""`)
			i += len(hole) - 1
		case '[', '{':
			depth++
			values++
		case ']', '}':
			depth--
		case ',':
			values++
		}
		if cause := pastLimits(depth, values); cause != "" {
			out.err = OverLimit(p.span(i, i+1), cause)
			break
		}
	}
	return out
}

func (l *lexed) blankOut(start, length int) { copy(l.plain[start:], bytes.Repeat([]byte{' '}, length)) }

// skipString fills the holes in the string that opens at an offset, and returns where it closes.
func (l *lexed) skipString(s string, open int) int {
	i := open + 1
	for ; i < len(s) && s[i] != '"' && s[i] != '\n'; i++ {
		switch {
		case s[i] == hole[0] || s[i] == '\\' && strings.HasPrefix(s[i+1:], hole):
			l.plain[i] = 'x'
		case s[i] == '\\':
			i++
		}
	}
	return i
}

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
