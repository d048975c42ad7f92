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
// looks as if it was made for it. An agent's entry goes only if the agent stays without it.
func Unset(s *opencode.Setup, r *opencode.Rule) []source.Edit {
	item := madeFor(s, r)
	return append(withdraw(r, item), refill(r, item)...)
}

// madeFor returns the rule's item, or the highest value around it that goes with it.
func madeFor(s *opencode.Setup, r *opencode.Rule) *source.Node {
	item := r.Item
	for goesWith(item) && looksMadeFor(r, item) && (!isAgentEntry(item.Parent) || isDeclaredElsewhere(s, r)) {
		item = item.Parent
	}
	return item
}

// looksMadeFor reports whether the container of an item that holds only the rule
// is laid out as Section makes one.
func looksMadeFor(r *opencode.Rule, item *source.Node) bool {
	container := item.Parent
	if container.YAML {
		// A block cannot be empty. Brackets are only ever made inside other brackets.
		return container.Block || !container.Parent.Block
	}
	isOthers := func(comment source.Span) bool { return !IsNote(comment) }
	wasFilled := item.Extent().Start == container.Start+1
	return !wasFilled && !slices.ContainsFunc(r.Layer.Doc.CommentsIn(container.Span), isOthers)
}

func isAgentEntry(n *source.Node) bool {
	holder := n.Parent
	return !n.YAML && holder.Parent != nil && holder.Parent.Parent == nil &&
		slices.Contains([]string{listAgentsKey, objectAgents, objectModes}, holder.Name())
}

// isDeclaredElsewhere reports whether a rule's agent is built in, or another file declares it.
func isDeclaredElsewhere(s *opencode.Setup, r *opencode.Rule) bool {
	agent := s.Declared(r.Agent)
	declaresIt := func(layer *opencode.Layer) bool {
		return layer != r.Layer && Section{Layer: layer, Agent: r.Agent}.IsDeclared()
	}
	return agent != nil && agent.BuiltIn || slices.ContainsFunc(s.Layers, declaresIt)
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
	if len(siblings) != 2 || siblings[1] != item {
		return false
	}
	if name := siblings[0].Name(); name != everything && name != ownCatchAll {
		return false
	}
	onFirst := doc.Trailing(siblings[0])
	if len(onFirst) != 1 || wordsOf(onFirst[0]) != expansionNote {
		return false
	}
	isOthers := func(comment source.Span) bool { return comment != onFirst[0] && !slices.Contains(notes, comment) }
	return !slices.ContainsFunc(slices.Concat(doc.CommentsIn(item.Parent.Span), doc.Trailing(item)), isOthers)
}

// Together picks rules that can be removed by one set of edits. The last item
// of a list or object goes alone, since it may take more with it.
func Together(rules []*opencode.Rule) []*opencode.Rule {
	var picked []*opencode.Rule
	lines := map[source.Span]bool{}
	for _, r := range rules {
		if line := r.Item.File.LineAt(r.Item.Start); r.Item != r.Item.Parent.Last() && !lines[line] {
			lines[line] = true
			picked = append(picked, r)
		}
	}
	if picked == nil {
		return rules[:min(len(rules), 1)]
	}
	return picked
}
