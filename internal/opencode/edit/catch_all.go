package edit

import (
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/source"
)

// ownCatchAll matches what "*" does, but V1 does not move a project's "*" to its place.
const ownCatchAll = "**"

// ExpandApart turns an action's bare effect into an object that a project's patterns all follow.
func ExpandApart(bare *opencode.Rule) []source.Edit {
	if !bare.Plain() {
		return nil
	}
	first := source.Entry(ownCatchAll, string(bare.Effect))
	first.Comment = expansionNote
	object := source.Item{Kind: source.Object, Items: []source.Item{first}}
	object.OneLine = bare.Item.Line() == bare.Item.Parent.Line()
	return bare.Layer.Doc.Replace(bare.Item, object)
}

// IsOwnCatchAll reports whether ExpandApart wrote a rule.
func IsOwnCatchAll(r *opencode.Rule) bool {
	isNote := func(comment source.Span) bool { return wordsOf(comment) == expansionNote }
	return r.Form == opencode.Keyed && r.Resource == ownCatchAll &&
		slices.ContainsFunc(r.Layer.Doc.Trailing(r.Item), isNote)
}

// RestoresBare reports whether Unset of a rule undoes ExpandApart or Vacate.
func RestoresBare(s *opencode.Setup, r *opencode.Rule) bool {
	doc := r.Layer.Doc
	collapses := wasBare(doc, r.Item, notesOn(doc, r.Item)) && r.Item.Parent.Items[0].Name() == ownCatchAll
	return collapses || refill(r, madeFor(s, r)) != nil
}
