package opencode

import (
	"errors"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// OpenCode's parsers take some lines that ours does not. A few bytes of such a line are
// swapped, so that it parses into the same pieces. Requests are still cut from the line as it was.

// mending returns the bytes to put at the start of the rest of a line, where it has a mistake, or "".
type mending func(mistake syntax.ParseError, rest string) string

// mostMends bounds how often one line is parsed.
const mostMends = 16

// parseMended returns the first mistake that could not be mended as its error.
func parseMended(parser *syntax.Parser, text string, mend mending) (*syntax.File, error) {
	for mends := 0; ; mends++ {
		file, err := parser.Parse(strings.NewReader(text), "")
		mistake, found := errors.AsType[syntax.ParseError](err)
		if err == nil && strings.Contains(text, "!(") && mends < mostMends {
			if unnegated := withoutNegatedSubshells(file, text); unnegated != text {
				text = unnegated
				continue
			}
		}
		if !found || mends == mostMends {
			return file, err
		}
		at := min(offset(mistake.Pos), len(text))
		patch := mend(mistake, text[at:])
		if patch == "" {
			return nil, err
		}
		text = text[:at] + patch + text[at+len(patch):]
	}
}

// withoutNegatedSubshells blanks the ! of each !(command), which our parser takes for a pattern.
func withoutNegatedSubshells(file *syntax.File, text string) string {
	mended := []byte(text)
	for node := range syntax.Preorder(file) {
		if call, isCall := node.(*syntax.CallExpr); isCall && strings.HasPrefix(text[offset(call.Pos()):], "!(") {
			mended[offset(call.Pos())] = ' '
		}
	}
	return string(mended)
}

// v2Mend drops each ! beyond the one that our parser takes.
func v2Mend(mistake syntax.ParseError, rest string) string {
	if strings.HasPrefix(rest, "!") && !strings.Contains(mistake.Text, "alone") {
		return " "
	}
	return ""
}

// v1Mend skips an operator that is out of place, and takes a second ! or a stray keyword for a word.
func v1Mend(mistake syntax.ParseError, rest string) string {
	operator := len(rest) - len(strings.TrimLeft(rest, ";&|"))
	switch {
	case strings.HasPrefix(rest, "!") && strings.Contains(mistake.Text, "multiple"):
		return rest[:1+strings.IndexByte(rest[1:], '!')] + "_"
	case strings.HasPrefix(rest, "!"):
		return " "
	case operator > 0:
		return "\n" + strings.Repeat(" ", operator-1)
	case strings.HasPrefix(rest, ")") || rest != "" && strings.Contains(mistake.Text, "can only be used"):
		return "_"
	default:
		return ""
	}
}
