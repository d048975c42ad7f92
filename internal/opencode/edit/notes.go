package edit

import (
	"slices"
	"strings"

	"ocvet/internal/opencode"
	"ocvet/internal/source"
	"ocvet/registry"
)

// expansionNote marks a bare effect that became an object, so that it can go back.
const expansionNote = "expanded by ocvet"

// vacancyNote marks an empty object that was a bare allow.
const vacancyNote = "emptied by ocvet, since allow is the default"

// exceptionNote starts the comment on a rule that goes when another does.
const exceptionNote = "ocvet: exception to "

// wordsOf returns a comment without the signs that make it one.
func wordsOf(comment source.Span) string {
	return strings.Trim(strings.TrimSuffix(comment.Source(), "*/"), "/*# \t")
}

// IsNote reports whether a comment is one that ocvet or the plugin writes after a rule.
func IsNote(comment source.Span) bool {
	words := wordsOf(comment)
	marksValue := words == expansionNote || words == vacancyNote
	return marksValue || strings.Contains(words, registry.Marker) || isExceptionNote(comment)
}

func isExceptionNote(comment source.Span) bool {
	return strings.HasPrefix(wordsOf(comment), exceptionNote)
}

// IsException reports whether a rule has a comment from ExceptionTo.
func IsException(r *opencode.Rule) bool {
	return r.Layer != nil && slices.ContainsFunc(r.Layer.Doc.Trailing(r.Item), isExceptionNote)
}

// ExceptionTo returns the comment for a rule that is written only to keep
// something as it was when another, with this action and pattern, was added.
func ExceptionTo(action, pattern string) string {
	// The escapes keep a pattern from ending the comment, or from passing for a placeholder.
	harmless := strings.NewReplacer("*/", `*\/`, "{", `\u007b`)
	return exceptionNote + harmless.Replace(action+" "+source.Quote(pattern))
}

// ExceptionsTo returns the rules of a file that have the comment from ExceptionTo, for any of the patterns.
func ExceptionsTo(layer *opencode.Layer, action string, patterns ...string) []*opencode.Rule {
	notes := map[string]bool{}
	for _, pattern := range patterns {
		notes[ExceptionTo(action, pattern)] = true
	}
	isWanted := func(comment source.Span) bool { return notes[wordsOf(comment)] }
	return slices.DeleteFunc(slices.Clone(layer.Rules), func(r *opencode.Rule) bool {
		return !slices.ContainsFunc(layer.Doc.Trailing(r.Item), isWanted)
	})
}

// notesOn returns ocvet's comments after an item.
func notesOn(doc *source.Document, item *source.Node) []source.Span {
	return slices.DeleteFunc(slices.Clone(doc.Trailing(item)), func(c source.Span) bool { return !IsNote(c) })
}

// Mark gives a rule the marker that disable writes.
func Mark(r *opencode.Rule) []source.Edit {
	return []source.Edit{r.Layer.Doc.Annotate(r.Item, registry.Marker)}
}
