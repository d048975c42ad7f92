package opencode

import (
	"slices"

	"ocvet/internal/schema"
	"ocvet/internal/source"
)

// This file says what may be written at one place in a file, for an editor to offer.

// Naming says which of a setup's things a word names.
type Naming uint8

// The namings.
const (
	NamesNothing Naming = iota
	NamesActions
	NamesSkills
	NamesAgents
)

// Slot is what may be written at a place.
type Slot struct {
	Keys, Words []string
	Names       Naming
}

// SlotIn returns what a shape allows as a value of a document, or as its key.
func SlotIn(shape *schema.Shape, n *source.Node, asKey bool) Slot {
	if asKey {
		return Slot{Keys: shape.KeysAt(n.Parent)}
	}
	return Slot{Words: shape.WordsAt(n)}
}

// SlotAt returns what may be written as a value or as its key, in the generation's
// own dialect. The value may come from any text of the layer's file.
func (l *Layer) SlotAt(n *source.Node, asKey bool) Slot {
	root := n
	for root.Parent != nil {
		root = root.Parent
	}
	shape := l.generation.agentFileShape(root)
	switch l.Kind {
	case ConfigFile:
		shape = l.generation.configShape()
	case CommandFile:
		shape = l.generation.commandFileShape()
	}
	slot := SlotIn(shape, n, asKey)
	if !asKey {
		slot.Names = l.namedByValue(n, slot)
		return slot
	}
	slot.Names = l.namedByKey(n)
	slot.Keys = slices.DeleteFunc(slot.Keys, func(key string) bool {
		return l.IsConfig() && slices.Contains(l.generation.foreignKeys(), pathTo(n.Parent, key))
	})
	if slot.Names == NamesActions { // the shape names only the few that take no patterns
		slot.Keys = nil
	}
	return slot
}

func pathTo(object *source.Node, key string) string {
	if object.Parent == nil {
		return key
	}
	return object.Path() + "." + key
}

func (l *Layer) namedByKey(n *source.Node) Naming {
	holder := n.Parent
	switch {
	case holder.Parent == nil:
		return NamesNothing
	case holder.Name() == "permission" || holder.Name() == "tools":
		return NamesActions
	case holder.Parent.Name() == "permission":
		return l.generation.NamedBy(holder.Name())
	case l.IsConfig() && holder.Parent.Parent == nil && slices.Contains(agentKeys, holder.Name()):
		return NamesAgents
	default:
		return NamesNothing
	}
}

func (l *Layer) namedByValue(n *source.Node, slot Slot) Naming {
	switch n.Name() {
	case "action":
		if slot.Words == nil {
			return NamesActions
		}
	case "resource":
		return l.generation.NamedBy(n.Parent.Get("action").Str())
	case "default_agent", "agent":
		return NamesAgents
	}
	return NamesNothing
}

// NamedBy returns what the resources of an action name. Either generation's name for the action will do.
func (g *Generation) NamedBy(action string) Naming {
	switch g.Action(action) {
	case SkillAction, "skill.use":
		return NamesSkills
	case g.Subagent:
		return NamesAgents
	default:
		return NamesNothing
	}
}
