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
	fault := s.parse(text).Err
	for range mostFaults {
		if fault == nil || !fault.Checked() {
			break
		}
		mended, next := s.bestOf(s.attempts(text, fault))
		if isStuck := next != nil && next.At.Start <= fault.At.Start; isStuck && s == jsonSyntax {
			mended, next = s.bestOf([]string{cutShort(text, fault.At.Start)})
		}
		text = mended
		fault = next
	}
	return text, fault == nil
}

// bestOf returns the first text that parses or, if there is more than one fault, the one that gets farthest.
func (s syntax) bestOf(attempts []string) (string, *source.Error) {
	var best string
	var farthest *source.Error
	for _, attempt := range attempts {
		fault := s.parse(attempt).Err
		if fault == nil {
			return attempt, nil
		}
		if farthest == nil || fault.At.Start > farthest.At.Start {
			best = attempt
			farthest = fault
		}
	}
	return best, farthest
}

// attempts lists the ways to be rid of a fault, those that keep the most first.
func (s syntax) attempts(text string, fault *source.Error) []string {
	at := min(fault.At.Start, len(text))
	var attempts []string
	if repaired, ok := source.Apply(text, fault.Repair); ok && fault.Repair != nil {
		attempts = append(attempts, repaired)
	}
	if s == frontmatterSyntax {
		return append(attempts, withoutLines(text, at)...)
	}
	return slices.Concat(attempts, []string{closed(text)}, withoutItems(text, at), withoutLines(text, at))
}

// cutShort returns JSON that ends with the last whole item before an offset.
func cutShort(text string, at int) string {
	return closed(text[:strings.LastIndexAny(text[:min(at, len(text))], itemStarts)+1])
}

// A parser often notices what is half typed only in one of the next lines or items.
const farthestBack = 4

// withoutLines returns the text without the line at an offset, and without each of a few before it.
func withoutLines(text string, at int) []string {
	var texts []string
	for range farthestBack {
		start, end := lineAround(text, at)
		texts = append(texts, blanked(text, start, end))
		at = len(strings.TrimRight(text[:start], " \t\r\n"))
	}
	return texts
}

// itemStarts are what a member or an item follows in JSON.
const itemStarts = ",{["

// withoutItems is withoutLines for the items of a JSON text, many of which may share a
// line. For each it tries without its opening bracket, and without its text.
func withoutItems(text string, at int) []string {
	var texts []string
	for range farthestBack {
		mark := strings.LastIndexAny(text[:at], itemStarts)
		if mark < 0 {
			break
		}
		texts = append(texts, blanked(text, mark, mark+1), blanked(text, mark+1, itemEnd(text, mark+1)))
		at = mark
	}
	return texts
}

// itemEnd returns where the item that starts at an offset stops: past a comma, or before a bracket or line break.
func itemEnd(text string, start int) int {
	start = len(text) - len(strings.TrimLeft(text[start:], " \t\r\n"))
	end := start + strings.IndexAny(text[start:]+"\n", ",{}[]\r\n")
	if strings.HasPrefix(text[end:], ",") {
		return end + 1
	}
	return end
}

// blanked puts spaces in the place of some bytes, and keeps the line breaks among them.
func blanked(text string, start, end int) string {
	blank := []byte(text[start:end])
	for i, c := range blank {
		if c != '\r' && c != '\n' {
			blank[i] = ' '
		}
	}
	return text[:start] + string(blank) + text[end:]
}

// lineAround returns the ends of the line that holds an offset, without its line break.
func lineAround(text string, at int) (start, end int) {
	start = strings.LastIndexByte(text[:at], '\n') + 1
	return start, at + strings.IndexAny(text[at:]+"\n", "\r\n")
}
