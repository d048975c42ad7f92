package access

import (
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/inventory"
	"ocvet/internal/opencode"
	"ocvet/internal/session"
	"ocvet/internal/source"
	"ocvet/internal/words"
	"ocvet/internal/workspace"
	"ocvet/registry"
)

// InventoryChange is an entry that came into use, went out of use, or is not what it was.
type InventoryChange struct {
	InventoryEntry
	Change inventory.Difference `json:"change"`
	Widens bool                 `json:"widens"`
	// Parts are what is new about a changed entry, and Before is its old value.
	Parts  []inventory.Part `json:"parts,omitempty"`
	Before string           `json:"before,omitempty"`
	// Assumes is as in a change of access.
	Assumes string `json:"assumes,omitempty"`

	at       source.Span
	severity int
}

func (c InventoryChange) String() string {
	text := fmt.Sprintf("%s %q is %s", c.Kind, c.Name, c.Change)
	if c.Change == inventory.Changed {
		var parts []string
		for _, part := range c.Parts {
			parts = append(parts, string(part))
		}
		text += " in its " + words.List(parts)
	}
	if c.Value != c.Name && !c.isItsFile() {
		text += ": " + c.Value
	}
	if c.Before != "" && c.Before != c.Value {
		text += ", which was " + c.Before
	}
	if remark := c.Remark(); remark != "" && c.Widens {
		text += " (" + remark + ")"
	}
	return text
}

// inventoryDiff records each change of the inventory once, though many setups may have it.
type inventoryDiff struct {
	changes []InventoryChange
	doubts  []Doubt
	seen    map[inventoryKey]bool
	// settled holds the skills that no other setup can have more to say about.
	settled map[skillPair]bool
}

type inventoryKey struct {
	line
	kind        inventory.Kind
	name, value string
	widens      bool
}

// skillPair is the skill with one id on each side. Either may be nil.
type skillPair struct{ was, now *registry.Skill }

func newInventoryDiff() inventoryDiff {
	return inventoryDiff{changes: []InventoryChange{}, seen: map[inventoryKey]bool{}, settled: map[skillPair]bool{}}
}

func (d *inventoryDiff) add(pair session.Pair) {
	// If OpenCode does not start, it runs nothing. That is a doubt already.
	if pair.After.Fatal() != nil {
		return
	}
	d.record(pair, inventory.Configured(pair.Before), inventory.Configured(pair.After))
	d.doubtSwitches(pair)
	for _, now := range pair.After.Skills.Skills {
		d.addSkill(pair, skillPair{was: pair.Before.Skills.ByID(now.ID), now: now})
	}
	for _, was := range pair.Before.Skills.Skills {
		// A skill that can no longer be seen has a doubt, and may well be there.
		if pair.After.Skills.ByID(was.ID) == nil && !cannotSee(pair.After, pair.Before, was.At()) {
			d.addSkill(pair, skillPair{was: was})
		}
	}
}

func (d *inventoryDiff) doubtSwitches(pair session.Pair) {
	for _, lost := range inventory.Unswitched(pair.Before, pair.After) {
		key := inventoryKey{line: lineOf(lost.At), name: lost.Subject}
		if !d.seen[key] {
			d.seen[key] = true
			const why = "is no longer switched off, and a file that cannot be seen may start it"
			d.doubts = append(d.doubts, doubtAbout(pair, lost.Subject, lost.At, why))
		}
	}
}

func (d *inventoryDiff) addSkill(pair session.Pair, skills skillPair) {
	if d.settled[skills] {
		return
	}
	before := carriedBy(pair.Before, skills.was)
	after := carriedBy(pair.After, skills.now)
	d.record(pair, before, after)
	// What is off in this setup may be on in the next.
	isOff := func(entry *inventory.Entry) bool { return entry.State != inventory.On }
	d.settled[skills] = !slices.ContainsFunc(before, isOff) && !slices.ContainsFunc(after, isOff)
}

func carriedBy(s *opencode.Setup, skill *registry.Skill) []*inventory.Entry {
	if skill == nil {
		return nil
	}
	return inventory.OfSkills(s, []*registry.Skill{skill})
}

func (d *inventoryDiff) record(pair session.Pair, before, after []*inventory.Entry) {
	assumes := pair.Note()
	for _, change := range inventory.Compare(before, after) {
		key := inventoryKey{
			line:   lineOf(change.At),
			kind:   change.Kind,
			name:   change.Name,
			value:  change.Value,
			widens: change.Widens(),
		}
		if assumes != "" && !change.Widens() || d.seen[key] {
			continue
		}
		d.seen[key] = true
		if isHidden(pair, change) {
			const why = "may have changed, and cannot be seen on both sides"
			d.doubts = append(d.doubts, doubtAbout(pair, change.String(), change.At, why))
			continue
		}
		if change.Difference == inventory.Removed && change.MayStopCalls() {
			const why = "is gone, and may have stopped calls that the rules allow"
			d.doubts = append(d.doubts, doubtAbout(pair, change.String(), change.At, why))
		}
		shown := InventoryChange{
			InventoryEntry: inventoryEntryOf(pair.After, change.Entry),
			Change:         change.Difference,
			Widens:         change.Widens(),
			Parts:          change.Parts,
			Assumes:        assumes,
			at:             change.At,
			severity:       inventorySeverity(change),
		}
		if change.Before != nil {
			shown.Before = change.Before.Value
		}
		d.changes = append(d.changes, shown)
	}
}

// isHidden reports whether an entry may only seem changed, because one side lacks its file.
func isHidden(pair session.Pair, change inventory.Change) bool {
	switch change.Difference {
	case inventory.Changed:
		return cannotSee(pair.After, pair.After, change.At) || cannotSee(pair.Before, pair.Before, change.Before.At)
	case inventory.Removed:
		return cannotSee(pair.After, pair.Before, change.At)
	default:
		return false
	}
}

// cannotSee reports whether a setup cannot tell what is in the file of a place in some setup.
func cannotSee(s, owner *opencode.Setup, at source.Span) bool {
	if at.File == nil {
		return false
	}
	path := s.Tree().Root + strings.TrimPrefix(at.File.Path, owner.Tree().Root)
	return s.Tree().At(path).Kind == workspace.Unknown
}

func doubtAbout(pair session.Pair, subject string, at source.Span, why string) Doubt {
	return Doubt{
		Place:    PlaceOf(pair.After, at),
		Message:  subject + " " + why,
		Assumes:  pair.Note(),
		at:       at,
		identity: "unseen " + subject,
	}
}

func (d *inventoryDiff) sorted() []InventoryChange {
	slices.SortStableFunc(d.changes, func(x, y InventoryChange) int { return y.severity - x.severity })
	return d.changes
}
