// Package linediff compares two texts line by line.
package linediff

import (
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"

	"ocvet/internal/source"
)

// Line is a line of either text, with its line break.
type Line struct {
	// Mark is ' ', '-' or '+'.
	Mark byte
	source.Span
}

// Compare returns the lines of both files, in the order of a unified diff.
func Compare(old, changed *source.File) []Line {
	differ := diffmatchpatch.New()
	a, b, texts := differ.DiffLinesToRunes(old.Text, changed.Text)
	var lines []Line
	inOld, inNew := 0, 0
	for _, part := range differ.DiffCharsToLines(differ.DiffMainRunes(a, b, false), texts) {
		for text := range strings.Lines(part.Text) {
			line := Line{' ', source.Span{File: old, Start: inOld, End: inOld + len(text)}}
			switch part.Type {
			case diffmatchpatch.DiffInsert:
				line = Line{'+', source.Span{File: changed, Start: inNew, End: inNew + len(text)}}
				inNew += len(text)
			case diffmatchpatch.DiffDelete:
				line.Mark, inOld = '-', line.End
			case diffmatchpatch.DiffEqual:
				inOld, inNew = line.End, inNew+len(text)
			}
			lines = append(lines, line)
		}
	}
	return lines
}
