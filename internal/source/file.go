// Package source parses JSONC and YAML frontmatter into one kind of tree whose
// nodes know their place, and works out byte edits for it.
package source

import (
	"sort"
	"strings"
	"sync"
	"unicode/utf8"
)

// BOM is the byte order mark, which OpenCode skips and positions do not count.
const BOM = "\ufeff"

// checkpointGap keeps column lookups quick in a file that is one long line.
const checkpointGap = 512

// File is the text of one file.
type File struct {
	// Path is where findings point. Real is where the bytes are, past any link;
	// it is empty for text that came from the environment.
	Path, Real string
	Text       string
	// Template is set for a chezmoi template.
	Template bool
	// Partial is set if Text stops where the frontmatter does.
	Partial bool

	once        sync.Once
	lineStarts  []int
	checkpoints []int // characters before each multiple of checkpointGap
}

// Position is a line and a column in characters, both counted from one.
type Position struct{ Line, Column int }

// Position converts a byte offset.
func (f *File) Position(offset int) Position {
	line := f.line(offset)
	start := f.lineStarts[line-1]
	return Position{Line: line, Column: f.charactersBefore(max(offset, start)) - f.charactersBefore(start) + 1}
}

// LineAt returns the line that holds the offset, without its line break.
func (f *File) LineAt(offset int) Span {
	line := f.line(offset)
	start := f.lineStarts[line-1]
	end := len(f.Text)
	if line < len(f.lineStarts) {
		end = start + len(strings.TrimRight(f.Text[start:f.lineStarts[line]], "\r\n"))
	}
	return Span{File: f, Start: start, End: end}
}

// Start returns the empty span at the beginning of the file.
func (f *File) Start() Span { return Span{File: f} }

// Whole returns the span of all the text.
func (f *File) Whole() Span { return Span{File: f, End: len(f.Text)} }

// Empty reports whether the file has no text at all, but perhaps a BOM.
func (f *File) Empty() bool { return f.Text == "" || f.Text == BOM }

// IsUTF16 reports whether the file is saved as UTF-16, as PowerShell's > does. OpenCode cannot read that.
func (f *File) IsUTF16() bool {
	text := f.Text
	if strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff") {
		return true
	}
	// With no BOM, every other byte of ASCII text is zero.
	return len(text) >= 4 && (text[0] == 0 && text[2] == 0) != (text[1] == 0 && text[3] == 0)
}

// EOL returns the file's first line break, or LF if it has none.
func (f *File) EOL() string {
	if at := strings.IndexAny(f.Text, "\r\n"); at >= 0 {
		return lineBreakAt(f.Text, at)
	}
	return "\n"
}

func (f *File) line(offset int) int {
	f.once.Do(f.index)
	return max(sort.SearchInts(f.lineStarts, offset+1), 1)
}

func (f *File) index() {
	f.lineStarts = lineStarts(f.Text)
	f.checkpoints = []int{0}
	characters := 0
	for end := checkpointGap; end <= len(f.Text); end += checkpointGap {
		characters += countCharacters(f.Text[end-checkpointGap : end])
		f.checkpoints = append(f.checkpoints, characters)
	}
}

func (f *File) charactersBefore(offset int) int {
	return f.checkpoints[offset/checkpointGap] + countCharacters(f.Text[offset-offset%checkpointGap:offset])
}

// countCharacters counts first bytes, so it adds up across any cut of a text.
func countCharacters(text string) int {
	count := 0
	for i := range len(text) {
		if utf8.RuneStart(text[i]) {
			count++
		}
	}
	return count
}

func lineStarts(text string) []int {
	starts := make([]int, 1, strings.Count(text, "\n")+1)
	starts[0] = len(text) - len(strings.TrimPrefix(text, BOM))
	for i := range len(text) {
		if text[i] == '\n' || text[i] == '\r' && lineBreakAt(text, i) == "\r" {
			starts = append(starts, i+1)
		}
	}
	return starts
}

// lineBreakAt returns the line break that starts at the offset, if one does.
func lineBreakAt(text string, offset int) string {
	for _, eol := range []string{"\r\n", "\n", "\r"} {
		if strings.HasPrefix(text[offset:], eol) {
			return eol
		}
	}
	return ""
}

// Span is a range of bytes in a file. The zero Span is nowhere: built in.
type Span struct {
	File       *File
	Start, End int
}

// Source returns the text of the span as it is written.
func (s Span) Source() string { return s.File.Text[s.Start:s.End] }

// Position returns where the span starts.
func (s Span) Position() Position { return s.File.Position(s.Start) }

// Line returns the number of the line where the span starts.
func (s Span) Line() int { return s.File.line(s.Start) }

// Holds reports whether the other span lies within this one.
func (s Span) Holds(other Span) bool {
	return s.File == other.File && s.Start <= other.Start && other.End <= s.End
}

// overlaps reports whether any of the ascending, disjoint spans shares a byte
// with this one.
func (s Span) overlaps(spans []Span) bool {
	i := sort.Search(len(spans), func(i int) bool { return spans[i].End > s.Start })
	return i < len(spans) && spans[i].Start < s.End
}
