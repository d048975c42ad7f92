package access

import (
	"strings"

	"ocvet/internal/inventory"
	"ocvet/internal/opencode"
)

// InventoryEntry is something that a setup runs or sends code to.
type InventoryEntry struct {
	Kind  inventory.Kind `json:"kind"`
	Name  string         `json:"name"`
	Value string         `json:"value"`
	// Pinned is null for an address, or a program that is already installed.
	Pinned *bool           `json:"pinned"`
	State  inventory.State `json:"state"`
	Place
}

func inventoryOf(s *opencode.Setup) []InventoryEntry {
	entries := []InventoryEntry{}
	for _, entry := range inventory.Of(s) {
		entries = append(entries, inventoryEntryOf(s, entry))
	}
	return entries
}

func inventoryEntryOf(s *opencode.Setup, entry *inventory.Entry) InventoryEntry {
	shown := InventoryEntry{
		Kind:  entry.Kind,
		Name:  entry.Name,
		Value: entry.Value,
		State: entry.State,
		Place: PlaceOf(s, entry.At),
	}
	if pinned, judged := entry.Pinned(); judged {
		shown.Pinned = &pinned
	}
	return shown
}

// Remark is what a reader should know about the entry at once, or "".
func (e InventoryEntry) Remark() string {
	switch {
	case e.State == inventory.SwitchedOff:
		return "switched off"
	case e.State == inventory.Blocked:
		return "blocked"
	case e.Pinned != nil && !*e.Pinned:
		return "not pinned"
	default:
		return ""
	}
}

// isItsFile reports whether the value says no more than the place does.
func (e InventoryEntry) isItsFile() bool { return e.File != nil && strings.HasSuffix(*e.File, e.Value) }
