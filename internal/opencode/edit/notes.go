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

// wordsOf returns a comment without the signs that make it one.
func wordsOf(comment source.Span) string {
	return strings.Trim(strings.TrimSuffix(comment.Source(), "*/"), "/*# \t")
}

// IsNote reports whether a comment is one that ocvet or the plugin writes after a rule.
func IsNote(comment source.Span) bool {
	return strings.Contains(comment.Source(), registry.Marker) || wordsOf(comment) == expansionNote
}

// notesOn returns ocvet's comments after an item.
func notesOn(doc *source.Document, item *source.Node) []source.Span {
	return slices.DeleteFunc(slices.Clone(doc.Trailing(item)), func(c source.Span) bool { return !IsNote(c) })
}

// Mark gives a rule the marker that disable writes.
func Mark(r *opencode.Rule) []source.Edit {
	return []source.Edit{r.Layer.Doc.Annotate(r.Item, registry.Marker)}
}
