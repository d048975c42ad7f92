// Package edit works out the edits that add, remove and move a rule in either
// dialect, and knows which rules ocvet owns. It writes nothing.
package edit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/source"
	"ocvet/registry"
)

// expansionNote marks a bare effect that became an object, so that it can go back.
const expansionNote = "// expanded by ocvet"

// Spec is a rule to write.
type Spec struct {
	Action, Resource string
	Effect           policy.Effect
}

func (s Spec) listed() string {
	return fmt.Sprintf(`{ "action": %s, "resource": %s, "effect": %q }`, source.Quote(s.Action), source.Quote(s.Resource), s.Effect)
}

func (s Spec) keyed() string { return fmt.Sprintf("%s: %q", source.Quote(s.Resource), s.Effect) }

func list(key string, items ...source.Item) source.Item {
	return source.Item{Text: source.Quote(key) + ": [", Children: items, Close: "]"}
}

// Addition is the edits that add to a config, and whether they make its rules key.
type Addition struct {
	Edits        []source.Edit
	CreatedBlock bool
}

// ErrMisshapen is the error of a rules key that no rule can be added to.
var ErrMisshapen = errors.New("not in a form that OpenCode reads")

// AddSkillRule works out how to add a marked rule for a skill to a config.
func AddSkillRule(g *opencode.Generation, doc *source.Document, id string, effect policy.Effect) (Addition, error) {
	spec, marker := Spec{opencode.SkillAction, id, effect}, "// "+registry.Marker
	holder := doc.Root.Get(g.RulesKey)
	added := Addition{CreatedBlock: holder == nil}
	switch item := (source.Item{Text: spec.listed(), Comment: marker}); {
	case g == opencode.V1:
		added.Edits = appendAt(doc, doc.Root, []string{g.RulesKey, opencode.SkillAction}, source.Item{Text: spec.keyed(), Comment: marker})
	case holder == nil:
		added.Edits = doc.Append(doc.Root, list(g.RulesKey, item))
	case holder.Is(source.Array):
		added.Edits = doc.Append(holder, item)
	}
	if added.Edits == nil {
		return added, fmt.Errorf("%q is %w", g.RulesKey, ErrMisshapen)
	}
	return added, nil
}

// appendAt adds an item to the object that keys lead to. It makes the objects
// that are missing, and turns a bare effect on the way into the same object.
func appendAt(doc *source.Document, at *source.Node, keys []string, item source.Item) []source.Edit {
	for len(keys) > 0 && at.Get(keys[0]) != nil {
		at, keys = at.Get(keys[0]), keys[1:]
	}
	item = source.Nest(keys, item)[0]
	switch {
	case at.Is(source.Object):
		return doc.Append(at, item)
	case policy.ParseEffect(at.Str()) != policy.Unknown:
		bare := source.Item{Text: `"*": ` + at.Source(), Comment: expansionNote}
		return []source.Edit{doc.Replace(at, source.Item{Text: "{", Children: []source.Item{bare, item}, Close: "}"})}
	default:
		return nil
	}
}

// Removal returns the edits that take a rule out, with its marker and what it
// leaves empty, and the comments that go with it.
func Removal(r *opencode.Rule) ([]source.Edit, []source.Span) {
	doc, item := r.Layer.Doc, Outermost(r)
	var comments []source.Span
	if marker, marked := r.Marker(); marked {
		comments = append(comments, marker)
	}
	if siblings := item.Parent.Items; len(siblings) == 2 && siblings[1] == item && siblings[0].Name() == "*" {
		notes := doc.Trailing(siblings[0])
		both := slices.Concat(notes, comments)
		if len(notes) == 1 && notes[0].Source() == expansionNote && slices.Equal(doc.CommentsIn(item.Parent.Span), both) {
			return []source.Edit{{Span: item.Parent.Span, New: siblings[0].Source()}}, both
		}
	}
	return doc.Remove(item, comments...), comments
}

// Outermost returns the rule's item or, if that is all there is in its list or
// object, the highest value that its removal would leave empty.
func Outermost(r *opencode.Rule) *source.Node {
	item := r.Item
	for r.Agent == "" && len(item.Parent.Items) == 1 && item.Parent.Parent != nil {
		// Taking out a key that is written twice would bring back the earlier value.
		if slices.ContainsFunc(item.Parent.Parent.Items, func(n *source.Node) bool { return n != item.Parent && n.Name() == item.Parent.Name() }) {
			break
		}
		item = item.Parent
	}
	return item
}

// FollowedBy returns the edits that put rules right after this one, or none if
// its form or layout has no place for them.
func FollowedBy(r *opencode.Rule, specs ...Spec) []source.Edit {
	doc := r.Layer.Doc
	var texts []string
	for _, spec := range specs {
		switch {
		case r.Form == opencode.Listed:
			texts = append(texts, spec.listed())
		case r.Form == opencode.Keyed && r.ActionNode != nil && spec.Action == r.Action && (r.ResourceNode == nil || r.Item.Parent.Get(spec.Resource) == nil):
			texts = append(texts, spec.keyed())
		default:
			return nil
		}
	}
	if r.Form == opencode.Keyed && r.ResourceNode == nil { // a bare effect has to become an object
		all := Spec{Resource: "*", Effect: r.Effect}
		return []source.Edit{{Span: r.EffectNode.Span, New: "{ " + all.keyed() + ", " + strings.Join(texts, ", ") + " }"}}
	}
	line := doc.File.LineAt(r.At().Start)
	lead := doc.File.Text[line.Start:r.At().Start]
	switch {
	case r.Item.Parent.Block && strings.Trim(lead, " -") == "":
		return doc.InsertAfter(r.Item, lead+strings.Join(texts, doc.File.EOL()+lead), "")
	case r.Item.Parent.Block:
		return nil
	case strings.TrimSpace(lead) == "":
		return doc.InsertAfter(r.Item, strings.Join(texts, ","+doc.File.EOL()+lead), "")
	default:
		return doc.InsertAfter(r.Item, strings.Join(texts, ", "), "")
	}
}

// AddAgentRules returns the edits that give an agent rules for one action in a
// config, in the dialect that the config already uses.
func AddAgentRules(l *opencode.Layer, agent string, specs ...Spec) []source.Edit {
	root := l.Doc.Root
	var listed, keyed []source.Item
	for _, spec := range specs {
		listed, keyed = append(listed, source.Item{Text: spec.listed()}), append(keyed, source.Item{Text: spec.keyed()})
	}
	switch own := root.Get("agents", agent, "permissions"); {
	case l.Generation() == opencode.V1 || root.Get("agents", agent) == nil && (root.Get("agent", agent) != nil || root.Get("permissions") == nil):
		return appendAt(l.Doc, root, []string{"agent", agent, "permission"}, source.Nest([]string{specs[0].Action}, keyed...)[0])
	case own == nil:
		return appendAt(l.Doc, root, []string{"agents", agent}, list("permissions", listed...))
	case own.Is(source.Array) && len(own.Items) > 0:
		return FollowedBy(&opencode.Rule{Form: opencode.Listed, Layer: l, Item: own.Items[len(own.Items)-1]}, specs...)
	default:
		return nil
	}
}
