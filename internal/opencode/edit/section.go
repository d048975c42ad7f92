package edit

import (
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/source"
	"ocvet/registry"
)

// The keys that hold rules and agents, in V2's dialect and in V1's.
const (
	listKey       = "permissions"
	listAgentsKey = "agents"
	objectKey     = "permission"
	objectAgents  = "agent"
	objectModes   = "mode"
)

// ownKeySuffix makes an action's key one that no hand-written file has, so that
// V1 merges it with none. It matches the same requests, since a closing " *" is optional.
const ownKeySuffix = " *"

// HasOwnKey reports whether a rule stands under ocvet's own key for its action.
func HasOwnKey(r *opencode.Rule) bool {
	return r.Form == opencode.Keyed && r.ResourceNode != nil && r.ActionNode.Text == r.Action+ownKeySuffix
}

// Section is the part of one file that holds the rules of an agent, or the
// top-level ones. It need not be written yet.
type Section struct {
	Layer *opencode.Layer
	// Agent is "" for the top level.
	Agent string
}

// Add puts rules for one action at the end of the section's rules for that
// action, in the dialect that the file already uses.
func (s Section) Add(specs ...Spec) []source.Edit {
	if s.usesList() {
		return s.addToList(specs)
	}
	return s.addUnder(specs[0].Action, specs)
}

// AddLast puts rules for one action at the end of the section, in the dialect
// of the generation that reads the file. On V1 they go under ocvet's own key.
func (s Section) AddLast(specs ...Spec) []source.Edit {
	if s.Layer.Generation().MergesByKey {
		return s.addUnder(specs[0].Action+ownKeySuffix, specs)
	}
	return s.addToList(specs)
}

// usesList reports whether new rules belong in a permissions list.
func (s Section) usesList() bool {
	root := s.Layer.Doc.Root
	switch {
	case s.Layer.Generation().MergesByKey:
		return false
	case root.Get(listAgentsKey, s.Agent) != nil:
		return true
	default:
		return root.Get(objectAgents, s.Agent) == nil && root.Get(listKey) != nil
	}
}

// keys returns the keys that lead to the section's list or object.
func (s Section) keys(agentsKey, rulesKey string) []string {
	if s.Agent == "" || !s.Layer.IsConfig {
		return []string{rulesKey}
	}
	return []string{agentsKey, s.Agent, rulesKey}
}

func (s Section) addToList(specs []Spec) []source.Edit {
	doc := s.Layer.Doc
	keys := s.keys(listAgentsKey, listKey)
	items := listItems(specs)
	switch list := doc.Root.Get(keys...); {
	case list == nil:
		return s.addAt(keys[:len(keys)-1], source.Item{Key: listKey, Kind: source.Array, Items: items})
	case list.Is(source.Array):
		return s.addTo(list, items...)
	default:
		return nil
	}
}

// addUnder adds rules under an action's key of a permission object.
func (s Section) addUnder(key string, specs []Spec) []source.Edit {
	path := append(s.keys(objectAgents, objectKey), key)
	if !fitUnder(s.Layer.Doc.Root.Get(path...), specs[0].Action, specs) {
		return nil
	}
	return s.addAt(path, patternItems(specs)...)
}

// addAt adds items to the object that keys lead to. It makes the objects that
// are missing, and turns a bare effect on the way into the same object.
func (s Section) addAt(keys []string, items ...source.Item) []source.Edit {
	at := s.Layer.Doc.Root
	for len(keys) > 0 && at.Get(keys[0]) != nil {
		at = at.Get(keys[0])
		keys = keys[1:]
	}
	items = source.Nest(keys, items...)
	switch {
	case at.Is(source.Object):
		return s.addTo(at, items...)
	case policy.ParseEffect(at.Str()) != policy.Unknown:
		return expand(s.Layer.Doc, at, expansionNote, items...)
	default:
		return nil
	}
}

// addTo adds items at the end of a container. In JSON a marked rule has a line to
// itself. So has what is in a new container, which tells Unset that it may go again.
func (s Section) addTo(container *source.Node, items ...source.Item) []source.Edit {
	isMarked := items[0].Comment == registry.Marker
	isContainer := items[0].Kind != source.String && !items[0].OneLine
	if !container.YAML && (isMarked || isContainer && container.Last() != nil) {
		return s.Layer.Doc.Append(container, items...)
	}
	return s.Layer.Doc.Add(container, container.Last(), items...)
}
