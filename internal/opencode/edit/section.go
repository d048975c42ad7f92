package edit

import (
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/source"
)

// The keys that hold rules and agents, in V2's dialect and in V1's.
const (
	listKey       = "permissions"
	listAgentsKey = "agents"
	objectKey     = "permission"
	objectAgents  = "agent"
)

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
// of the generation that reads the file.
func (s Section) AddLast(specs ...Spec) []source.Edit {
	if s.Layer.Generation().MergesByKey {
		return s.addUnder(specs[0].Action, specs)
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
	keys := s.keys(objectAgents, objectKey)
	path := append(slices.Clip(keys), key)
	if s.Layer.Doc.Root.Get(path...) == nil {
		return s.addAt(keys, source.Item{Key: key, Kind: source.Object, Items: patternItems(specs)})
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

// addTo adds items at the end of a container.
func (s Section) addTo(container *source.Node, items ...source.Item) []source.Edit {
	doc := s.Layer.Doc
	if !container.YAML && (items[0].Comment != "" || items[0].Kind != source.String && !items[0].OneLine) {
		return doc.Append(container, items...)
	}
	return doc.Add(container, container.Last(), items...)
}
