package edit

import (
	"slices"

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

// HasOwnKey reports whether a rule stands under one of ocvet's own keys for its action.
func HasOwnKey(r *opencode.Rule) bool {
	return r.Form == opencode.Keyed && r.ResourceNode != nil && isOwnKey(r.ActionNode.Text, r.Action)
}

func isOwnKey(key, action string) bool {
	return key != action && (key == opencode.GlobalKey(action) || key == opencode.ProjectKey(action))
}

// Section is the part of one file that holds the rules of an agent, or the
// top-level ones. It need not be written yet.
type Section struct {
	Layer *opencode.Layer
	// Agent is "" for the top level.
	Agent string
	// inProject is set for a file outside the global folder.
	inProject bool
}

// In returns the section as a part of a setup, which decides what its own keys are.
func (s Section) In(setup *opencode.Setup) Section {
	s.inProject = !setup.IsGlobal(s.Layer)
	return s
}

// OwnKey returns the key for an action that V1 merges with none that people write.
func (s Section) OwnKey(action string) string {
	if s.inProject {
		return opencode.ProjectKey(action)
	}
	return opencode.GlobalKey(action)
}

// SectionOf returns the section that a rule is written in.
func SectionOf(r *opencode.Rule) Section { return Section{Layer: r.Layer, Agent: r.Agent} }

// Rules returns the section's rules in the order that they apply.
func (s Section) Rules() []*opencode.Rule {
	if s.Agent == "" {
		return s.Layer.TopRules()
	}
	return s.Layer.AgentRules()[s.Agent]
}

// Add puts rules for one action at the end of the section's rules for that
// action, in the dialect that the file already uses.
func (s Section) Add(specs ...Spec) []source.Edit {
	if s.usesList() {
		return s.addToList(specs)
	}
	return s.addUnder(s.KeysFor(specs[0].Action)[0], specs)
}

// AddLast puts rules for one action at the end of the section, in the dialect
// of the generation that reads the file. On V1 they go under ocvet's own key.
func (s Section) AddLast(specs ...Spec) []source.Edit {
	if s.Layer.Generation().MergesByKey {
		return s.addUnder(s.OwnKey(specs[0].Action), specs)
	}
	return s.addToList(specs)
}

// AddAhead puts rules for one action under ocvet's own key, as a new key right
// before the action's usual one. On V1 a project's rules for the action then come later.
func (s Section) AddAhead(specs ...Spec) []source.Edit {
	action := specs[0].Action
	usual := s.usualValue(action)
	if usual == nil || usual.Parent.Get(s.OwnKey(action)) != nil || !fitUnder(nil, action, specs) {
		return nil
	}
	return s.Layer.Doc.Add(usual.Parent, usual.Previous(), actionItem(s.OwnKey(action), specs))
}

// AddAmongLast is AddLast for denies on V1, whose order does not matter. They go before
// a deny that ends the key. That needs no new comma, so many can be added at once.
func (s Section) AddAmongLast(denies ...Spec) []source.Edit {
	action := denies[0].Action
	value := s.Layer.Doc.Root.Get(append(s.objectKeys(), s.OwnKey(action))...)
	if !value.Is(source.Object) || value.Last().Str() != string(policy.Deny) || !fitUnder(value, action, denies) {
		return s.AddLast(denies...)
	}
	return s.Layer.Doc.Add(value, value.Last().Previous(), patternItems(denies)...)
}

// AddAfterAll is for rules that must come after those of earlier files. V2 puts
// them there in either dialect, and V1 only under ocvet's own key.
func (s Section) AddAfterAll(specs ...Spec) []source.Edit {
	if s.Layer.Generation().MergesByKey {
		return s.AddLast(specs...)
	}
	return s.Add(specs...)
}

// KeysFor returns the keys that an action can have in a permission object, the usual one first.
func (s Section) KeysFor(action string) []string {
	if s.Layer.Generation().MergesByKey {
		return []string{action, s.OwnKey(action)}
	}
	// V2 takes either generation's name here. V1's keeps the file working on both.
	if s.usualValue(action) != nil {
		return []string{action}
	}
	return []string{opencode.V1.Action(action)}
}

// keys returns the keys of the section's permission object, in their order.
func (s Section) keys() []string {
	if s.Agent != "" && !s.IsDeclared() || s.Agent == "" && !s.Layer.IsConfig() {
		return nil
	}
	permission := s.Layer.Doc.Root.Get(s.objectKeys()...)
	if permission.Is(source.String) {
		return []string{everything}
	}
	var keys []string
	for _, value := range permission.Entries() {
		keys = append(keys, value.Name())
	}
	return keys
}

// declaration returns what the file says of the section's agent, or nil.
func (s Section) declaration() *opencode.Declaration {
	for _, d := range slices.Backward(s.Layer.Declarations) {
		if d.ID == s.Agent {
			return d
		}
	}
	return nil
}

// IsDeclared reports whether the file says anything of the section's agent.
func (s Section) IsDeclared() bool { return s.declaration() != nil }

// usesList reports whether new rules belong in a permissions list.
func (s Section) usesList() bool {
	root := s.Layer.Doc.Root
	switch d := s.declaration(); {
	case s.Layer.Generation().MergesByKey:
		return false
	case d != nil:
		return !d.Legacy
	default:
		return root.Get(listKey) != nil || root.Get(objectKey) == nil && root.Get(objectAgents) == nil
	}
}

// keysTo returns the keys that lead to the section's list or object. holder is
// the key for agents, in case the file does not declare this one yet.
func (s Section) keysTo(holder, rulesKey string) []string {
	if s.Agent == "" || !s.Layer.IsConfig() {
		return []string{rulesKey}
	}
	if d := s.declaration(); d != nil && d.Entry != nil {
		holder = d.Entry.Parent.Name()
	}
	return []string{holder, s.Agent, rulesKey}
}

func (s Section) objectKeys() []string { return s.keysTo(objectAgents, objectKey) }

// usualValue returns what the section's permission object has under the action's own name, or nil.
func (s Section) usualValue(action string) *source.Node {
	return s.Layer.Doc.Root.Get(append(s.objectKeys(), action)...)
}

func (s Section) addToList(specs []Spec) []source.Edit {
	keys := s.keysTo(listAgentsKey, listKey)
	items := listItems(specs)
	list := s.Layer.Doc.Root.Get(keys...)
	switch d := s.declaration(); {
	case d != nil && d.Legacy: // V2 would read the agent's other settings in another way
		return nil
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
	path := append(s.objectKeys(), key)
	value := s.Layer.Doc.Root.Get(path...)
	switch {
	case path[0] == listAgentsKey || !fitUnder(value, specs[0].Action, specs):
		return nil
	case value == nil:
		return s.addAt(s.objectKeys(), actionItem(key, specs))
	default:
		return s.addAt(path, patternItems(specs)...)
	}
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
// Among items that share a line, the padding of a new object tells it that.
func (s Section) addTo(container *source.Node, items ...source.Item) []source.Edit {
	isMarked := items[0].Comment == registry.Marker
	isContainer := items[0].Kind != source.String && !items[0].OneLine
	staysOnLine := source.FitsOnLine(container, items)
	if !container.YAML && (isMarked || isContainer && container.Last() != nil && !staysOnLine) {
		return s.Layer.Doc.Append(container, items...)
	}
	return s.Layer.Doc.Add(container, container.Last(), items...)
}
