// Package finding holds what analyzers produce, and what reports and fixes consume.
package finding

import (
	"cmp"
	"slices"
	"strings"

	"ocvet/internal/source"
)

// Level says how much a finding matters.
type Level uint8

// The levels, from the least. Off is for a rule that is not to be reported.
const (
	Off Level = iota + 1
	Note
	Warning
	Error
)

var levelNames = []string{Off: "off", Note: "note", Warning: "warning", Error: "error"}

func (l Level) String() string { return levelNames[l] }

// ParseLevel returns the level with the name, or zero.
func ParseLevel(name string) Level { return Level(max(slices.Index(levelNames, name), 0)) }

// Rule describes a kind of finding.
type Rule struct {
	ID    string
	Level Level
	// Summary is one sentence. Doc is Markdown.
	Summary, Doc string
	// Security is set if a finding can mean that a restriction or a secret is lost.
	Security bool
}

// Finding is one mistake.
type Finding struct {
	Rule  string
	Level Level
	At    source.Span
	// Message says what OpenCode will do, and Advice what to write instead.
	Message, Advice string
	Related         []Related
	Fix             *Fix
	// Subjects are what the finding is about. Of the findings about one subject,
	// only the most specific is kept.
	Subjects []source.Span
	// Detail tells apart findings of one rule on the same text. Baselines keep a
	// hash of it, so it holds only fixed tags and names as the file writes them:
	// no wording, no position, and nothing that differs between generations.
	Detail string
	// Evidence is other text that makes it this finding and not another.
	Evidence []source.Span
	// Root is set if one line causes this finding and may cause others.
	Root *Root
	// Habit is a tag for findings of one rule that people repeat, and need to be told of once.
	Habit string
	// Itemised is set if it is shown by itself, however many others read like it.
	Itemised bool
	// Members are the findings that this one stands for, if it was merged.
	Members []*Finding
	// Sample is the folder of samples for which an error or a warning was made a note, or "".
	Sample string
	// Enforced is set if nothing in the repository may switch the finding off.
	Enforced bool
}

// Related is the other end of a conflict.
type Related struct {
	At      source.Span
	Message string
}

// Link returns a related place, or none for a span that is nowhere.
func Link(at source.Span, message string) []Related {
	if at.File == nil {
		return nil
	}
	return []Related{{At: at, Message: message}}
}

// Text is the message with its advice.
func (f *Finding) Text() string {
	if f.Advice == "" {
		return f.Message
	}
	return f.Message + "; " + f.Advice
}

// Sorted returns the findings by place, with each only once. Setups that share
// a file can each make the same finding; the worst of them stays.
func Sorted(findings []*Finding) []*Finding {
	slices.SortStableFunc(findings, func(a, b *Finding) int {
		return cmp.Or(compare(a, b), cmp.Compare(b.Level, a.Level))
	})
	return slices.CompactFunc(findings, func(a, b *Finding) bool { return compare(a, b) == 0 })
}

// compare orders findings by place. It returns zero for two reports of one mistake.
func compare(a, b *Finding) int {
	return cmp.Or(
		strings.Compare(a.At.File.Path, b.At.File.Path),
		cmp.Compare(a.At.Start, b.At.Start),
		strings.Compare(a.Rule, b.Rule),
		strings.Compare(a.Detail, b.Detail),
	)
}

// Count returns how many findings have the level.
func Count(findings []*Finding, level Level) int {
	count := 0
	for _, f := range findings {
		if f.Level == level {
			count++
		}
	}
	return count
}
