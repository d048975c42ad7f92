package source

import (
	"strings"
	"unicode/utf8"

	"ocvet/internal/lazy"
)

// This file closes the gaps between the YAML library and the parser in
// OpenCode, which is js-yaml 3.

// tolerantYAML parses the text, and if that fails, parses it again with what
// only OpenCode's parser accepts written in a form that the library does too.
func (p *parser) tolerantYAML(t *text) {
	t = t.rewrite(characterRepairs(t.s))
	p.yaml(t)
	if p.doc.Err == nil || p.doc.Err.Kind != Malformed {
		return
	}
	tolerant := t.rewrite(tabRepairs(t.s))
	tolerant = tolerant.rewrite(quotedRepairs(tolerant.s))
	if tolerant != t {
		p.yaml(tolerant)
	}
}

// characterRepairs replaces holes, invalid UTF-8, and the characters that only
// the library takes for line breaks.
func characterRepairs(s string) []replacement {
	var repairs []replacement
	for i := 0; i < len(s); i++ {
		if s[i] < utf8.RuneSelf {
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		switch {
		case strings.HasPrefix(s[i:], hole):
			size = len(hole)
			repairs = append(repairs, replacement{start: i, end: i + size, with: "xx"})
		case size == 1 || r == '\u0085' || r == '\u2028' || r == '\u2029' || r == '\ufeff':
			repairs = append(repairs, replacement{start: i, end: i + size, with: "\ufffd"})
		}
		i += size - 1
	}
	return repairs
}

// tabRepairs applies OpenCode's reading of tabs: only the spaces before the
// first tab indent a line, but a new block starts where its text does.
func tabRepairs(s string) []replacement {
	var repairs []replacement
	offset := 0
	previous := -1 // the indent of the last line with text
	inList := false
	for line := range strings.Lines(s) {
		content := strings.TrimLeft(line, " \t")
		spaces := len(line) - len(strings.TrimLeft(line, " "))
		lead := len(line) - len(content)
		if lead > spaces {
			with := ""
			if spaces > previous || strings.HasPrefix(content, "- ") && !inList {
				with = strings.Repeat(" ", lead-spaces)
			}
			repairs = append(repairs, replacement{start: offset + spaces, end: offset + lead, with: with})
		}
		if strings.Trim(content, blank) != "" {
			previous = spaces
			inList = strings.HasPrefix(content, "- ")
		}
		offset += len(line)
	}
	return repairs
}

var quotedOnly = lazy.Regexp(`\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}` +
	`|[\x7f-\x9f]` +
	`|: +(?:"[^"\n]*"|'[^'\n]*')#`)

// quotedRepairs rewrites surrogate escapes, the control characters that OpenCode
// accepts between quotes, and a comment that touches a closing quote.
func quotedRepairs(s string) []replacement {
	var repairs []replacement
	for _, match := range quotedOnly().FindAllStringIndex(s, -1) {
		start, end := match[0], match[1]
		switch {
		case s[start] == ':':
			repairs = append(repairs, replacement{start: end - 1, end: end, with: " #"})
		case s[start] == '\\':
			repairs = append(repairs, replacement{start: start, end: end, with: unquote(`"` + s[start:end] + `"`)})
		case followsQuote(s[:start]):
			repairs = append(repairs, replacement{start: start, end: end, with: "\ufffd"})
		}
	}
	return repairs
}

// followsQuote reports whether a quote opens on the last line of a text.
func followsQuote(before string) bool {
	const farthest = 1024
	before = before[max(len(before)-farthest, 0):]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return strings.Contains(line, ` "`) || strings.Contains(line, " '")
}
