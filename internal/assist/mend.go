package assist

import (
	"path/filepath"
	"slices"
	"strings"

	"ocvet/internal/source"
)

// This file makes half-typed text parse, so that the ordinary parser can say what is in it.

// syntax is how a file is written.
type syntax uint8

const (
	jsonSyntax syntax = iota
	frontmatterSyntax
)

func syntaxOf(path string) syntax {
	if filepath.Ext(strings.TrimSuffix(path, ".tmpl")) == ".md" {
		return frontmatterSyntax
	}
	return jsonSyntax
}

func (s syntax) parse(text string) *source.Document {
	file := &source.File{Text: text}
	if s == frontmatterSyntax {
		return source.Reader{}.Frontmatter(file)
	}
	unseen := func(string) (string, source.State) { return "", source.Unseen }
	return source.ParseJSONC(file, source.Substitutions{Env: unseen, File: unseen})
}

// mostFaults is how many faults are mended in one text.
const mostFaults = 8

// mend returns a text that parses, with as much of the given one as it can keep, each part on its own line.
func (s syntax) mend(text string) (string, bool) {
	for range mostFaults {
		fault := s.parse(text).Err
		if fault == nil || !fault.Checked() {
			return text, fault == nil
		}
		attempts := s.attempts(text, fault)
		if at := slices.IndexFunc(attempts, func(attempt string) bool { return s.parse(attempt).Err == nil }); at >= 0 {
			return attempts[at], true
		}
		// There is more than one fault, so take the attempt that gets farthest.
		reach := func(attempt string) int { return s.parse(attempt).Err.At.Start }
		text = slices.MaxFunc(attempts, func(a, b string) int { return reach(a) - reach(b) })
	}
	return text, false
}

// attempts lists the ways to be rid of a fault, those that keep the most first.
func (s syntax) attempts(text string, fault *source.Error) []string {
	var attempts []string
	if repaired, ok := source.Apply(text, fault.Repair); ok && fault.Repair != nil {
		attempts = append(attempts, repaired)
	}
	if s == jsonSyntax {
		attempts = append(attempts, closed(text))
	}
	// A parser often notices a half-typed line only in one of the next.
	const linesBack = 4
	at := min(fault.At.Start, len(text))
	for range linesBack {
		start, end := lineAround(text, at)
		attempts = append(attempts, text[:start]+strings.Repeat(" ", end-start)+text[end:])
		at = len(strings.TrimRight(text[:start], " \t\r\n"))
	}
	if lastWhole := strings.LastIndexAny(text[:min(fault.At.Start, len(text))], ",{["); s == jsonSyntax {
		attempts = append(attempts, closed(text[:lastWhole+1]))
	}
	return attempts
}

// lineAround returns the ends of the line that holds an offset, without its line break.
func lineAround(text string, at int) (start, end int) {
	start = strings.LastIndexByte(text[:at], '\n') + 1
	return start, at + strings.IndexAny(text[at:]+"\n", "\r\n")
}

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
			length := strings.Index(text[at:], map[byte]string{'/': "\n", '*': "*/"}[text[at+1]])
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
