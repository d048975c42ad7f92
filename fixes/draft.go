// Package fixes is the one way in which ocvet changes a file. Edits are made in
// memory, passed by the guard, and then written under a lock and verified.
package fixes

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// Change is the new text of one file.
type Change struct {
	// Old is the whole file as it was read. It is empty for a new one.
	Old     *source.File
	New     string
	Created bool
	// IsRecord is set for the sidecar of enable and disable. It is written last,
	// and a failure is only a warning, since the rule's marker is enough.
	IsRecord bool
	// Disposable is set if the old text needs no backup.
	Disposable bool
}

// Draft is setups as they would be after some edits. It is never changed.
type Draft struct {
	Setups []*opencode.Setup
	// Changes are sorted by path.
	Changes []Change
}

// Start returns the draft with no edits. The setups must share a tree.
func Start(setups ...*opencode.Setup) *Draft { return &Draft{Setups: setups} }

func (d *Draft) tree() *workspace.Tree { return d.Setups[0].Tree() }

// With returns the draft with a file's new text, unguarded. It is for text that
// decides nothing: the sidecar, or a new and empty config.
func (d *Draft) With(change Change) *Draft { return d.reloaded(put(d.Changes, change)) }

// put adds a change, or carries an earlier one of the same file on.
func put(changes []Change, change Change) []Change {
	changes = slices.Clone(changes)
	at, found := slices.BinarySearchFunc(changes, change.Old.Real, func(c Change, path string) int { return strings.Compare(c.Old.Real, path) })
	if !found {
		return slices.Insert(changes, at, change)
	}
	changes[at].New = change.New
	return changes
}

func (d *Draft) reloaded(changes []Change) *Draft {
	texts := map[string]string{}
	for _, change := range changes {
		texts[change.Old.Real] = change.New
	}
	return &Draft{opencode.Reload(d.Setups, d.tree().With(texts)), changes}
}

// Apply returns the draft with the fixes made, or the guard's reason to refuse
// them. They must all have the same ground.
func (d *Draft) Apply(fixes ...*finding.Fix) (*Draft, error) {
	g := newGuard(d.Setups)
	edits := map[string][]source.Edit{}
	for _, fix := range fixes {
		if err := g.admit(fix); err != nil {
			return nil, err
		}
		for _, edit := range fix.Edits {
			edits[edit.File.Real] = append(edits[edit.File.Real], edit)
		}
	}
	changes := d.Changes
	for _, own := range edits {
		change, err := d.splice(own)
		if err != nil {
			return nil, err
		}
		changes = put(changes, change)
	}
	next := d.reloaded(changes)
	if err := g.compare(next.Setups, fixes); err != nil {
		return nil, err
	}
	return next, nil
}

// splice makes the edits of one file.
func (d *Draft) splice(edits []source.Edit) (Change, error) {
	whole := edits[0].File
	if head := whole; head.Partial {
		var err error
		if whole, err = d.tree().Read(workspace.Entry{Path: head.Path, Real: head.Real, Kind: workspace.File}); err == nil && !strings.HasPrefix(whole.Text, head.Text) {
			err = ErrChanged
		}
		if err != nil {
			return Change{}, fmt.Errorf("%s: %w", head.Path, err)
		}
	}
	text, ok := source.Apply(whole.Text, edits)
	if !ok {
		return Change{}, errors.New("the edits overlap")
	}
	return Change{Old: whole, New: text}, nil
}
