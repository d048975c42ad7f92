package assist

import (
	"slices"
	"strings"
)

// This file follows the brackets, strings and comments of JSON that may not parse.

// closed returns JSON with a closing bracket for each that is open at its end.
func closed(text string) string {
	closers := []byte(nestingAt(text).closers)
	slices.Reverse(closers)
	return text + "\n" + string(closers)
}

// nesting is what is open at the end of the start of a JSON text.
type nesting struct {
	// closers holds the bracket that would close each open one, the outermost first.
	closers string
	// quote is where an open string starts, or -1.
	quote     int
	inComment bool
	// mark is the last bracket, comma or colon.
	mark byte
}

func nestingAt(text string) nesting {
	n := nesting{quote: -1}
	for at := 0; at < len(text); at++ {
		c := text[at]
		switch {
		case n.quote >= 0 && c == '\\':
			at++
		case n.quote >= 0 && (c == '"' || c == '\n'):
			n.quote = -1
		case n.quote >= 0:
		case c == '"':
			n.quote = at
		case strings.HasPrefix(text[at:], "//") || strings.HasPrefix(text[at:], "/*"):
			length := commentLength(text[at:])
			if length < 0 {
				n.inComment = true
				return n
			}
			at += length
		case strings.IndexByte("{[]},:", c) >= 0:
			n.pass(c)
		}
	}
	return n
}

// commentLength returns the length of the comment that a text starts with, without its end, or -1 if it has none.
func commentLength(text string) int {
	if strings.HasPrefix(text, "//") {
		return strings.IndexByte(text, '\n')
	}
	return strings.Index(text, "*/")
}

func (n *nesting) pass(mark byte) {
	n.mark = mark
	switch mark {
	case '{':
		n.closers += "}"
	case '[':
		n.closers += "]"
	case '}', ']':
		n.closers = n.closers[:max(len(n.closers)-1, 0)]
	}
}
