package source

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// jsonFault is where the library stopped. It has no typed errors, so its
// message is the only word on what it expected.
type jsonFault struct {
	message string
	// rest is the text from the fault on, and next its first character.
	rest string
	next rune
}

func (f jsonFault) says(part string) bool { return strings.Contains(f.message, part) }

// explain turns the library's error, which may quote a secret, into a place, a
// cause and advice.
func (p *parser) explain(lexed lexed, err error) *Error {
	plain := string(lexed.plain)
	if strings.Trim(plain, blank) == "" {
		empty := malformed(p.doc.File.Start(), "the file holds no JSON", "write {} in it, or delete it")
		empty.Kind = Empty
		return empty
	}
	offset := faultOffset(plain, err)
	next, size := utf8.DecodeRuneInString(plain[offset:])
	at := p.span(offset, offset+size)
	previousEnd := len(strings.TrimRight(plain[:offset], blank))
	previous := p.span(max(previousEnd-1, 0), previousEnd)

	// An unquoted placeholder may hold just what is missing.
	if slices.Contains(lexed.bareHoles, offset) || slices.Contains(lexed.bareHoles, previousEnd-len(hole)) {
		return unknowable(at, "its structure depends on the value of a placeholder")
	}
	for _, h := range p.doc.Placeholders {
		if h.State == Absent && previous.End <= h.Start && h.End <= at.Start {
			return malformed(h.Span, "this placeholder is empty, which leaves no value here",
				"give it a value, or write the value itself")
		}
	}
	if broken := p.valueThatBreaksString(offset); broken != nil {
		return broken
	}
	fault := jsonFault{message: err.Error(), rest: plain[offset:], next: next}
	switch {
	case fault.rest == "":
		return malformed(previous, "the file ends too early", "add the missing }, ] or quote")
	case fault.says("(expecting ','") && strings.ContainsRune(`"{[`, next):
		return missingComma(previous, at)
	default:
		return fault.diagnose().at(at)
	}
}

// faultOffset reads the place out of the library's error. Without one, it is the start.
func faultOffset(plain string, err error) int {
	var line, column int
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &line, &column)
	offset := 0
	for ; line > 1; line-- {
		offset += strings.IndexByte(plain[offset:], '\n') + 1
	}
	return min(offset+max(column-1, 0), len(plain))
}

// valueThatBreaksString blames a variable on the line of the fault, if its value needs escapes in JSON.
func (p *parser) valueThatBreaksString(offset int) *Error {
	line := p.doc.File.LineAt(p.span(offset, offset).Start)
	for _, h := range p.doc.Placeholders {
		if h.needsEscapes && line.Holds(h.Span) {
			return malformed(h.Span, "the value of this variable has a backslash, a quote or a line break, "+
				"and goes into the JSON as it is", "write / for \\ in the value, or read it with {file:PATH}")
		}
	}
	return nil
}

func missingComma(previous, at Span) *Error {
	err := malformed(at, "a comma is missing before this", "add it after the previous value")
	if previous.End <= at.Start { // else both are in one placeholder's value
		err.Earlier = previous
		err.Repair = []Edit{Insert(at.File, previous.End, ",")}
	}
	return err
}

func (f jsonFault) diagnose() diagnosis {
	switch {
	case f.says(": invalid literal") && f.next == '"':
		return diagnosis{
			"this string is not closed on its line, or has a tab or a bad escape in it",
			`close it, and write \\ for a backslash`,
		}
	case f.says(": invalid literal"):
		return diagnosis{"this word is not JSON", "put it in double quotes"}
	case strings.HasPrefix(f.rest, "```"):
		return diagnosis{"this is Markdown's code fence, not JSON", "remove the lines with ```"}
	case strings.HasPrefix(f.rest, `\rtf`):
		return diagnosis{"the file is saved as rich text", "save it as plain text"}
	case strings.HasPrefix(f.rest, "&quot;"):
		return escapedQuote
	case strings.HasPrefix(f.rest, "<<<<<<<"):
		return diagnosis{"git has left a merge conflict here", "resolve it"}
	case strings.HasPrefix(f.rest, "/*"):
		return diagnosis{"this comment is never closed", "end it with */"}
	case f.next == '\'' || unicode.In(f.next, unicode.Pi, unicode.Pf):
		return diagnosis{"JSON has no such quotes", `write " instead`}
	case f.next == '#':
		return diagnosis{"# does not start a comment", "write // instead"}
	case f.next == utf8.RuneError:
		return diagnosis{"a curly quote or another character here is not saved as UTF-8", "type it again"}
	case f.next >= utf8.RuneSelf || f.next < ' ':
		return diagnosis{fmt.Sprintf("the character %U is not allowed here", f.next), "remove it"}
	case f.says("after top-level value"):
		return diagnosis{"there is text after the end of the JSON", "look for a } too many"}
	case f.says("after object name"):
		return diagnosis{"a colon is missing before this", "add it after the key"}
	case f.says("(expecting ','"):
		return diagnosis{"a comma or a closing bracket is missing before this", "check the brackets and quotes above"}
	case f.says("object name"):
		return diagnosis{"a key in double quotes should stand here", "look for a missing key or bracket"}
	default:
		return diagnosis{"a value should stand here", "add it, or remove the extra comma or bracket"}
	}
}
