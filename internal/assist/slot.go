package assist

import (
	"path/filepath"

	"ocvet/analyzers"
	"ocvet/internal/opencode"
	"ocvet/internal/settings"
	"ocvet/registry"
)

// slotOf returns the setups that the cursor's file is about, and what may stand in a word's place.
func (c *Cursor) slotOf(w word) ([]*opencode.Setup, opencode.Slot) {
	if c.inSettings() {
		return c.Session.Setups, slotInSettings(w)
	}
	if filepath.Base(c.Path) == registry.FileName && w.isKey && w.node.IsTopLevel() {
		return nil, opencode.Slot{Keys: analyzers.SkillFields}
	}
	setups := c.setups()
	if len(setups) == 0 {
		return nil, opencode.Slot{}
	}
	return setups, c.layerIn(setups[0]).SlotAt(w.node, w.isKey)
}

func slotInSettings(w word) opencode.Slot {
	slot := opencode.SlotIn(settings.Shape(analyzers.IDs()), w.node, w.isKey)
	switch {
	case w.isKey:
	case w.node.Name() == "action":
		slot.Names = opencode.NamesActions
	case w.node.Name() == "resource":
		slot.Names = opencode.V2.NamedBy(w.node.Parent.Get("action").Str())
	case w.node.Parent != nil && w.node.Parent.Name() == "agents":
		slot.Names = opencode.NamesAgents
	}
	return slot
}
