package source

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// This file closes the gaps between the YAML library and the parser in
// OpenCode, which is js-yaml 3.

// tolerantYAML parses the text, and if that fails, parses it again with what
// only OpenCode's parser accepts written in a form that the library does too.
func (p *parser) tolerantYAML(t *text) {
	t = t.rewrite(characterRepairs(t.s))
	if p.yaml(t); p.doc.Err == nil || p.doc.Err.Kind != Malformed {
		return
	}
	tolerant := t.rewrite(tabRepairs(t.s))
	if tolerant = tolerant.rewrite(quotedRepairs(tolerant.s)); tolerant != t {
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
			repairs = append(repairs, replacement{i, i + size, "xx"})
		case size == 1 || r == '\u0085' || r == '\u2028' || r == '\u2029' || r == '\ufeff':
			repairs = append(repairs, replacement{i, i + size, "\ufffd"})
		}
		i += size - 1
	}
	return repairs
}

// tabRepairs applies OpenCode's reading of tabs: only the spaces before the
// first tab indent a line, but a new block starts where its text does.
func tabRepairs(s string) []replacement {
	var repairs []replacement
	offset, previous, inList := 0, -1, false
	for line := range strings.Lines(s) {
		content := strings.TrimLeft(line, " \t")
		spaces, lead := len(line)-len(strings.TrimLeft(line, " ")), len(line)-len(content)
		if lead > spaces {
			with := ""
			if spaces > previous || strings.HasPrefix(content, "- ") && !inList {
				with = strings.Repeat(" ", lead-spaces)
			}
			repairs = append(repairs, replacement{offset + spaces, offset + lead, with})
		}
		if strings.Trim(content, blank) != "" {
			previous, inList = spaces, strings.HasPrefix(content, "- ")
		}
		offset += len(line)
	}
	return repairs
}

var quotedOnly = regexp.MustCompile(`\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}|[\x7f-\x9f]|: +(?:"[^"\n]*"|'[^'\n]*')#`)

// quotedRepairs rewrites surrogate escapes, the control characters that OpenCode
// accepts between quotes, and a comment that touches a closing quote.
func quotedRepairs(s string) []replacement {
	var repairs []replacement
	for _, match := range quotedOnly.FindAllStringIndex(s, -1) {
		found := s[match[0]:match[1]]
		if found[0] == ':' {
			repairs = append(repairs, replacement{match[1] - 1, match[1], " #"})
			continue
		}
		if found[0] == '\\' {
			repairs = append(repairs, replacement{match[0], match[1], unquote(`"` + found + `"`)})
			continue
		}
		before := s[max(match[0]-1024, 0):match[0]]
		if line := before[strings.LastIndexByte(before, '\n')+1:]; strings.Contains(line, ` "`) || strings.Contains(line, " '") {
			repairs = append(repairs, replacement{match[0], match[1], "\ufffd"})
		}
	}
	return repairs
}

var (
	yamlInteger = regexp.MustCompile(`^[-+]?(0|0b[01_]*[01]|0x[[:xdigit:]_]*[[:xdigit:]]|0[0-7_]*[0-7]|[1-9]([0-9_]*[0-9])?)$`)
	yamlFloat   = regexp.MustCompile(`^([-+]?(0|[1-9][0-9_]*)(\.[0-9_]*)?([eE][-+]?[0-9]+)?|\.[0-9_]+([eE][-+]?[0-9]+)?|[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$`)
	yamlBase60  = regexp.MustCompile(`^[-+]?([1-9][0-9_]*(:[0-5]?[0-9])+|[0-9][0-9_]*(:[0-5]?[0-9])+\.[0-9_]*)$`)
	yamlDate    = regexp.MustCompile(`^\d{4}-(\d\d-\d\d|\d\d?-\d\d?([Tt]|[ \t]+)\d\d?:\d\d:\d\d(\.\d*)?([ \t]*(Z|[-+]\d\d?(:\d\d)?))?)$`)
)

// resolvePlain gives an unquoted scalar its type, and its text as JavaScript
// would print it.
func resolvePlain(text string) (Kind, string) {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return Null, "null"
	case "true", "True", "TRUE", "false", "False", "FALSE":
		return Bool, strings.ToLower(text)
	}
	if !strings.ContainsRune("+-.0123456789", rune(text[0])) || strings.HasSuffix(text, "_") {
		return String, text
	}
	digits, value := strings.ReplaceAll(text, "_", ""), math.NaN()
	switch {
	case yamlDate.MatchString(text):
		return Date, text
	case yamlBase60.MatchString(text):
		value = 0
		for part := range strings.SplitSeq(strings.TrimLeft(digits, "+-"), ":") {
			place, _ := strconv.ParseFloat(part, 64) // the pattern has vouched for it
			value = value*60 + place
		}
		if text[0] == '-' {
			value = -value
		}
	case yamlInteger.MatchString(text) || yamlFloat.MatchString(text):
		if integer, err := strconv.ParseInt(digits, 0, 64); err == nil {
			value = float64(integer)
		} else if float, err := strconv.ParseFloat(digits, 64); err == nil {
			value = float
		}
	default:
		return String, text
	}
	return Number, strconv.FormatFloat(value, 'f', -1, 64)
}
