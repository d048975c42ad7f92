package edit

import (
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/source"
)

// After puts rules right after one that is written. A bare effect becomes an object for them.
func After(r *opencode.Rule, specs ...Spec) []source.Edit {
	if r.Form == opencode.Keyed && r.ResourceNode == nil {
		if r.ActionNode == nil || !fitUnder(r.Item, r.Action, specs) {
			return nil
		}
		return expand(r.Layer.Doc, r.Item, "", patternItems(specs)...)
	}
	return beside(r, r.Item, specs)
}

// Before puts rules right before one that is written, and before its comments.
func Before(r *opencode.Rule, specs ...Spec) []source.Edit {
	if r.ResourceNode == nil {
		return nil
	}
	return beside(r, r.Item.Previous(), specs)
}

// BeforeAction puts rules for one action under a new key, right before the key
// that a keyed rule stands under.
func BeforeAction(r *opencode.Rule, key string, specs ...Spec) []source.Edit {
	if r.Form != opencode.Keyed || r.ActionNode == nil {
		return nil
	}
	value := actionValue(r)
	if value.Parent.Get(key) != nil || !fitUnder(nil, specs[0].Action, specs) {
		return nil
	}
	return r.Layer.Doc.Add(value.Parent, value.Previous(), actionItem(key, specs))
}

// beside adds rules to the list or object that holds a rule, after an item of it or first.
func beside(r *opencode.Rule, after *source.Node, specs []Spec) []source.Edit {
	container := r.Item.Parent
	switch {
	case r.Form == opencode.Listed:
		return r.Layer.Doc.Add(container, after, listItems(specs)...)
	case r.Form == opencode.Keyed && fitUnder(container, r.Action, specs):
		return r.Layer.Doc.Add(container, after, patternItems(specs)...)
	default:
		return nil
	}
}

// expand turns a bare effect into the object that means the same, with a note
// after its first entry and more items after that.
func expand(doc *source.Document, bare *source.Node, note string, items ...source.Item) []source.Edit {
	if bare.Substituted || bare.Unknown {
		return nil
	}
	first := source.Entry(everything, bare.Text)
	first.Comment = note
	return doc.Replace(bare, source.Item{Kind: source.Object, Items: slices.Insert(items, 0, first)})
}

// Move puts a rule after a later one of its file. If they stand under different
// actions of a permission object, the action's whole key moves.
func Move(r, after *opencode.Rule) []source.Edit {
	item, anchor := siblings(r, after)
	if item.Parent != anchor.Parent {
		return nil
	}
	return r.Layer.Doc.Move(item, anchor)
}

// MoveBefore is Move for putting a rule before an earlier one.
func MoveBefore(r, before *opencode.Rule) []source.Edit {
	item, anchor := siblings(r, before)
	if item.Parent != anchor.Parent {
		return nil
	}
	return r.Layer.Doc.Move(item, anchor.Previous())
}

// siblings returns the items that must change places for two rules to.
func siblings(a, b *opencode.Rule) (*source.Node, *source.Node) {
	if a.Item.Parent != b.Item.Parent && a.Form == opencode.Keyed && b.Form == opencode.Keyed {
		return actionValue(a), actionValue(b)
	}
	return a.Item, b.Item
}

// actionValue returns the value of the action's key that a keyed rule stands under.
func actionValue(r *opencode.Rule) *source.Node {
	if r.ResourceNode == nil {
		return r.Item
	}
	return r.Item.Parent
}

// SetAction changes a rule's action. For a keyed rule, that is the action of all under its key.
func SetAction(r *opencode.Rule, action string) []source.Edit {
	if r.ActionNode == nil || r.Form != opencode.Listed && r.ActionNode.Parent.Get(action) != nil {
		return nil
	}
	return source.SetText(r.ActionNode, action)
}

// SetPattern changes a rule's pattern.
func SetPattern(r *opencode.Rule, pattern string) []source.Edit {
	if r.ResourceNode == nil || r.Form != opencode.Listed && r.Item.Parent.Get(pattern) != nil {
		return nil
	}
	return source.SetText(r.ResourceNode, pattern)
}

// SetEffect changes a rule's effect.
func SetEffect(r *opencode.Rule, effect policy.Effect) []source.Edit {
	if r.Form == opencode.Switched {
		return nil
	}
	return source.SetText(r.EffectNode, string(effect))
}
