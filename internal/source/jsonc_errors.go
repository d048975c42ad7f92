package source

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// explain turns the library's error, which may quote a secret, into a place, a
// cause and advice.
func (p *parser) explain(lexed lexed, err error) {
	plain := string(lexed.plain)
	var line, column int
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &line, &column) // else the start
	offset := 0
	for ; line > 1; line-- {
		offset += strings.IndexByte(plain[offset:], '\n') + 1
	}
	offset = min(offset+max(column-1, 0), len(plain))
	previous := len(strings.TrimRight(plain[:offset], blank))
	next, size := utf8.DecodeRuneInString(plain[offset:])
	at, afterPrevious := p.span(offset, offset+size), p.span(max(previous-1, 0), previous)
	has := func(part string) bool { return strings.Contains(err.Error(), part) }
	literal := has(": invalid literal")
	unset := slices.IndexFunc(p.doc.Placeholders, func(h Placeholder) bool {
		return h.State == Absent && afterPrevious.End <= h.Start && h.End <= at.Start
	})

	switch {
	case strings.Trim(plain, blank) == "":
		p.fail(Empty, p.doc.File.Start(), "the file holds no JSON", "write {} in it, or delete it")
	case p.unknownCouldMend(lexed, offset, previous):
		p.fail(Unknowable, at, "its structure depends on the value of a placeholder", "")
	case unset >= 0:
		p.fail(Malformed, p.doc.Placeholders[unset].Span, "this placeholder is empty, which leaves no value here", "give it a value, or write the value itself")
	case literal && next == '"':
		p.fail(Malformed, at, "this string is not closed on its line, or has a tab or a bad escape in it", `close it, and write \\ for a backslash`)
	case literal:
		p.fail(Malformed, at, "this word is not JSON", "put it in double quotes")
	case strings.HasPrefix(plain[offset:], "/*"):
		p.fail(Malformed, at, "this comment is never closed", "end it with */")
	case offset == len(plain):
		p.fail(Malformed, afterPrevious, "the file ends too early", "add the missing }, ] or quote")
	case next == '\'' || unicode.In(next, unicode.Pi, unicode.Pf):
		p.fail(Malformed, at, "JSON has no such quotes", `write " instead`)
	case next == '#':
		p.fail(Malformed, at, "# does not start a comment", "write // instead")
	case next >= utf8.RuneSelf || next < ' ':
		p.fail(Malformed, at, fmt.Sprintf("the character %U is not allowed here", next), "remove it")
	case has("after top-level value"):
		p.fail(Malformed, at, "there is text after the end of the JSON", "look for a } too many")
	case has("after object name"):
		p.fail(Malformed, at, "a colon is missing before this", "add it after the key")
	case has("(expecting ','") && strings.ContainsRune(`"{[`, next):
		p.fail(Malformed, at, "a comma is missing before this", "add it after the previous value")
		if afterPrevious.End <= at.Start {
			p.doc.Err.Earlier = afterPrevious
			p.doc.Err.Repair = []Edit{Insert(p.doc.File, afterPrevious.End, ",")}
		}
	case has("(expecting ','"):
		p.fail(Malformed, at, "a comma or a closing bracket is missing before this", "check the brackets and quotes above")
	case has("object name"):
		p.fail(Malformed, at, "a key in double quotes should stand here", "look for a missing key or bracket")
	default:
		p.fail(Malformed, at, "a value should stand here", "add it, or remove the extra comma or bracket")
	}
}

// unknownCouldMend reports whether the error is at, or right after, an unquoted
// placeholder whose value is unknown.
func (p *parser) unknownCouldMend(lexed lexed, offset, previous int) bool {
	return slices.Contains(lexed.bareHoles, offset) || slices.Contains(lexed.bareHoles, previous-len(hole))
}
