package report

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// isActive reports whether a character could steer a terminal, or reorder what it shows.
func isActive(r rune) bool {
	if r < 0x7f {
		return r < ' '
	}
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) || r == utf8.RuneError
}

// Harmless escapes what a terminal or a CI runner would take for a command.
func Harmless(text string) string {
	text = escapeActive(text)
	if strings.HasPrefix(strings.TrimSpace(text), "::") {
		text = strings.Replace(text, "::", `\::`, 1)
	}
	return strings.ReplaceAll(text, "##[", `##\[`)
}

func escapeActive(text string) string {
	if !strings.ContainsFunc(text, isActive) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if isActive(r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
