package edit

import (
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/source"
)

// Remove takes a rule out, and nothing else.
func Remove(r *opencode.Rule) []source.Edit { return r.Layer.Doc.Remove(r.Item) }

// RemoveOwned takes out a rule that disable wrote, with its marker and each list
// or object that it leaves empty.
func RemoveOwned(r *opencode.Rule) []source.Edit { return withdraw(r, Outermost(r)) }

// Unset takes out a rule, with ocvet's notes on it and each list or object that
// looks as if it was made for it. An agent's entry goes only if the agent is built in.
func Unset(s *opencode.Setup, r *opencode.Rule) []source.Edit {
	item := r.Item
	for goesWith(item) && looksMadeFor(r, item) && (!isAgentEntry(item.Parent) || isBuiltIn(s, r.Agent)) {
		item = item.Parent
	}
	return withdraw(r, item)
}

// looksMadeFor reports whether the container of an item that holds only the rule
// is laid out as Section makes one. A YAML block cannot be empty, so it always is.
func looksMadeFor(r *opencode.Rule, item *source.Node) bool {
	isOthers := func(comment source.Span) bool { return !IsNote(comment) }
	comments := r.Layer.Doc.CommentsIn(item.Parent.Span)
	return item.Parent.Block || !item.HugsBracket() && !slices.ContainsFunc(comments, isOthers)
}

func isAgentEntry(n *source.Node) bool {
	holder := n.Parent
	return !n.YAML && holder.Parent != nil && holder.Parent.Parent == nil &&
		slices.Contains([]string{listAgentsKey, objectAgents, objectModes}, holder.Name())
}

func isBuiltIn(s *opencode.Setup, id string) bool {
	agent := s.Declared(id)
	return agent != nil && agent.BuiltIn
}

// Outermost returns the rule's item or, if that is all there is in its list or
// object, the highest value that its removal would leave empty.
func Outermost(r *opencode.Rule) *source.Node {
	item := r.Item
	for goesWith(item) {
		item = item.Parent
	}
	return item
}

// goesWith reports whether an item's container can be removed along with it.
func goesWith(item *source.Node) bool {
	container := item.Parent
	if len(container.Items) > 1 || container.Parent == nil {
		return false
	}
	// Taking out a key that is written twice would bring back the earlier value.
	isTwin := func(n *source.Node) bool { return n != container && n.Name() == container.Name() }
	return !slices.ContainsFunc(container.Parent.Items, isTwin)
}

// withdraw removes an item that holds only the rule, with ocvet's comments on the rule.
func withdraw(r *opencode.Rule, item *source.Node) []source.Edit {
	doc := r.Layer.Doc
	notes := notesOn(doc, r.Item)
	if wasBare(doc, item, notes) {
		return doc.Collapse(item.Parent)
	}
	return doc.Remove(item, notes...)
}

// wasBare reports whether an item's object was a bare effect before ocvet added
// the item, and has gained nothing else since.
func wasBare(doc *source.Document, item *source.Node, notes []source.Span) bool {
	siblings := item.Parent.Items
	if len(siblings) != 2 || siblings[1] != item || siblings[0].Name() != everything {
		return false
	}
	onFirst := doc.Trailing(siblings[0])
	if len(onFirst) != 1 || wordsOf(onFirst[0]) != expansionNote {
		return false
	}
	isOthers := func(comment source.Span) bool { return comment != onFirst[0] && !slices.Contains(notes, comment) }
	return !slices.ContainsFunc(slices.Concat(doc.CommentsIn(item.Parent.Span), doc.Trailing(item)), isOthers)
}
