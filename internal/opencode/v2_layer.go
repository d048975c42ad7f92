package opencode

import (
	"slices"

	"ocvet/internal/source"
)

func (v2) retriesEscaped() bool { return true }

func (v2) skipsEmpty(kind FileKind) bool { return kind == AgentFile || kind == ModeFile }

func (v2) refusesKey(*Layer, *source.Node) bool { return false }

// keyedAction on V2 renames V1's actions, but for one that V1 had already given up.
func (v2) keyedAction(key string) string {
	if key == "multiedit" {
		return key
	}
	return V2.Action(key)
}

func (v v2) readConfig(l *Layer) {
	l.topListed = l.listed(l.Setting("permissions"), "")
	l.policies[useGate] = append(l.enabledProviders(), l.disabledProviders()...)
	for _, list := range []*source.Node{l.Setting("experimental", "policies"), l.Setting("policies")} {
		for _, item := range l.keptElements(list) {
			l.readPolicy(item)
		}
	}
	entries := v.agentEntries(l)
	hasTitle := slices.ContainsFunc(entries, func(n *source.Node) bool { return n.Key.Text == "title" })
	if l.Setting("small_model").Str() != "" && !hasTitle { // it becomes the model of that agent
		l.Declarations = append(l.Declarations, &Declaration{ID: "title"})
	}
	for _, entry := range entries {
		declare := v.declareLegacy
		if entry.Parent.Name() == "agents" {
			declare = v.declareNative
		}
		l.Declarations = append(l.Declarations, declare(l, entry.Name(), entry))
	}
}

// agentEntries joins agent, mode and agents. Each replaces, whole, an entry of
// the same name under the keys before it.
func (v2) agentEntries(l *Layer) []*source.Node {
	var entries []*source.Node
	for _, key := range agentKeys {
		for _, entry := range l.keptEntries(l.Setting(key)) {
			at := slices.IndexFunc(entries, func(other *source.Node) bool { return other.Key.Text == entry.Key.Text })
			if at < 0 {
				entries = append(entries, entry)
				continue
			}
			l.noteReplacedEntry(entries[at], entry)
			entries[at] = entry
		}
	}
	slices.SortStableFunc(entries, func(a, b *source.Node) int { return source.CompareKeys(a.Key.Text, b.Key.Text) })
	return entries
}

func (v2) declareNative(l *Layer, id string, entry *source.Node) *Declaration {
	d := l.declare(id, entry, "disabled")
	d.listed = l.listed(entry.Get("permissions"), id)
	return d
}

func (v2) declareLegacy(l *Layer, id string, entry *source.Node) *Declaration {
	if model := entry.Get("model"); model.Is(source.String) && !model.Unknown && !isLegacyModelID(model.Text) {
		l.note(&IgnoredModel{Drop: Drop{Location: Location{At: model.Span, Agent: id}}, Model: model})
	}
	return l.declareLegacy(id, entry)
}

func (v2) takesFrontmatter(doc *source.Document) bool { return doc.Err == nil }

func (v2) nameOf(l *Layer) string { return l.ID }

func (v v2) readAgentFile(l *Layer) *Declaration {
	root := l.Doc.Root
	switch {
	case v.takesForLegacy(root):
		if l.acceptsFrontmatter(v2LegacyAgentFileShape(), l.ID) {
			return v.declareLegacy(l, l.ID, root)
		}
	case l.acceptsFrontmatter(v2AgentFileShape(), l.ID):
		return v.declareNative(l, l.ID, root)
	}
	return nil
}

// takesForLegacy reports whether V2 reads frontmatter as V1's dialect: it must
// have a key that V2 lacks, and none that only V2 has.
func (v2) takesForLegacy(root *source.Node) bool {
	return !hasAny(root, v2AgentKeys) && slices.ContainsFunc(root.Entries(), func(n *source.Node) bool {
		return n.Key.Text == "name" || !v2AgentFileShape().Has(n.Key.Text)
	})
}

// listed reads the rules of a permissions list.
func (l *Layer) listed(list *source.Node, agent string) []*Rule {
	var rules []*Rule
	for _, item := range l.keptElements(list) {
		parts, whole := ruleParts(item, Listed, agent)
		if !whole {
			l.unseen(item.Span, agent, UnseenRule)
			continue
		}
		rules = append(rules, l.addRule(parts, parts.ActionNode.Text))
	}
	return rules
}

func ruleParts(item *source.Node, form Form, agent string) (parts Rule, whole bool) {
	parts = Rule{
		Form:         form,
		Agent:        agent,
		Item:         item,
		ActionNode:   item.Get("action"),
		ResourceNode: item.Get("resource"),
		EffectNode:   item.Get("effect"),
	}
	return parts, parts.ActionNode != nil && parts.ResourceNode != nil && parts.EffectNode != nil
}

// server on V2 is the last whole entry. One that is only a switch does nothing.
func (v2) server(entries Entries) Server {
	for _, entry := range slices.Backward(entries) {
		if !isServer(entry) {
			continue
		}
		off := entry.Get("enabled").IsFalse()
		if isGrouped(entry) {
			off = entry.Get("disabled").IsTrue()
		}
		return Server{Name: entry.Name(), Entries: Entries{entry}, Off: off}
	}
	return Server{}
}
