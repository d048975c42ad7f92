// Package linediff compares two texts line by line.
package linediff

import (
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"

	"ocvet/internal/source"
)

// Mark is what a unified diff puts before a line.
type Mark byte

// The marks.
const (
	Kept    Mark = ' '
	Removed Mark = '-'
	Added   Mark = '+'
)

// Line is a line of either text, with its line break.
type Line struct {
	Mark Mark
	source.Span
}

// Compare returns the lines of both files, in the order of a unified diff.
func Compare(old, changed *source.File) []Line {
	differ := diffmatchpatch.New()
	a, b, texts := differ.DiffLinesToRunes(old.Text, changed.Text)
	inOld := cursor{file: old}
	inChanged := cursor{file: changed}
	var lines []Line
	for _, part := range differ.DiffCharsToLines(differ.DiffMainRunes(a, b, false), texts) {
		for text := range strings.Lines(part.Text) {
			switch part.Type {
			case diffmatchpatch.DiffInsert:
				lines = append(lines, Line{Mark: Added, Span: inChanged.pass(text)})
			case diffmatchpatch.DiffDelete:
				lines = append(lines, Line{Mark: Removed, Span: inOld.pass(text)})
			case diffmatchpatch.DiffEqual:
				inChanged.pass(text)
				lines = append(lines, Line{Mark: Kept, Span: inOld.pass(text)})
			}
		}
	}
	return lines
}

// cursor is how far a file has been read.
type cursor struct {
	file   *source.File
	offset int
}

// pass moves past the text that comes next, and returns its span.
func (c *cursor) pass(text string) source.Span {
	c.offset += len(text)
	return source.Span{File: c.file, Start: c.offset - len(text), End: c.offset}
}
