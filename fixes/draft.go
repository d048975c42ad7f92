// Package fixes is the one way in which ocvet changes a file. Edits are made in
// memory, passed by the guard, and then written under a lock and verified.
package fixes

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/opencode"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// Change is the new text of one file.
type Change struct {
	// Old is the whole file as it was read. It is empty for a new one.
	Old *source.File
	New string
	// Created is set if the file was not there, and Deleted if it goes.
	Created, Deleted bool
	// IsRecord is set for the sidecar of enable and disable. It is written last,
	// and a failure is only a warning, since the rule's marker is enough.
	IsRecord bool
	// Disposable is set if the old text needs no backup.
	Disposable bool
}

// Draft is setups as they would be after some edits. It is never changed, and
// it writes nothing.
type Draft struct {
	Setups []*opencode.Setup
	// Changes are sorted by path.
	Changes []Change
	// tree shows the files with the changes made.
	tree *workspace.Tree
}

// Start returns the draft with no edits. The setups must share a tree.
func Start(setups ...*opencode.Setup) *Draft {
	if len(setups) == 0 {
		return &Draft{}
	}
	return &Draft{Setups: setups, tree: setups[0].Tree()}
}

// With returns the draft with a file's new text, unguarded. It is for text that
// decides nothing: the sidecar, or a new and empty config.
func (d *Draft) With(change Change) *Draft { return d.changed([]Change{change}) }

// changed returns the draft with more changes. Only what they touch is loaded again.
func (d *Draft) changed(changes []Change) *Draft {
	next := d.withTexts(changes)
	paths := make([]string, len(changes))
	for i, change := range changes {
		paths[i] = change.Old.Real
	}
	next.Setups = opencode.ReloadChanged(d.Setups, next.tree, paths)
	return next
}

// withTexts returns a draft with more changes, and no setups yet.
func (d *Draft) withTexts(changes []Change) *Draft {
	next := &Draft{Changes: slices.Clone(d.Changes)}
	texts := map[string]string{}
	var deleted []string
	for _, change := range changes {
		next.put(change)
		if change.Deleted {
			deleted = append(deleted, change.Old.Real)
		} else {
			texts[change.Old.Real] = change.New
		}
	}
	next.tree = d.tree.With(texts).Without(deleted...)
	return next
}

// put adds a change, or carries an earlier one of the same file on.
func (d *Draft) put(change Change) {
	byPath := func(c Change, path string) int { return strings.Compare(c.Old.Real, path) }
	at, found := slices.BinarySearchFunc(d.Changes, change.Old.Real, byPath)
	if !found {
		d.Changes = slices.Insert(d.Changes, at, change)
		return
	}
	d.Changes[at].New = change.New
	d.Changes[at].Deleted = change.Deleted
}

// edited returns the draft with edits made, unguarded.
func (d *Draft) edited(edits []source.Edit) (*Draft, error) {
	byFile := map[string][]source.Edit{}
	for _, edit := range edits {
		byFile[edit.File.Real] = append(byFile[edit.File.Real], edit)
	}
	var changes []Change
	for _, own := range byFile {
		whole, err := d.Whole(own[0].File)
		if err != nil {
			return nil, err
		}
		text, ok := source.Apply(whole.Text, own)
		if !ok {
			return nil, errors.New("the edits overlap")
		}
		changes = append(changes, Change{Old: whole, New: text})
	}
	return d.changed(changes), nil
}

// layers returns the files that OpenCode reads, by their real path.
func (d *Draft) layers() map[string]*opencode.Layer {
	layers := map[string]*opencode.Layer{}
	for _, s := range d.Setups {
		for _, layer := range s.Layers {
			layers[layer.Doc.File.Real] = layer
		}
	}
	delete(layers, "") // text from the environment
	return layers
}

// docs returns the files that edits can be made in, by their real path: the layers and the sidecars.
func (d *Draft) docs() map[string]*source.Document {
	docs := map[string]*source.Document{}
	for path, layer := range d.layers() {
		docs[path] = layer.Doc
	}
	for _, s := range d.Setups {
		if s.Sidecar.Doc != nil {
			docs[s.Sidecar.File.Real] = s.Sidecar.Doc
		}
	}
	return docs
}

// Whole returns a file with all its text, if only its frontmatter was read.
func (d *Draft) Whole(file *source.File) (*source.File, error) {
	if !file.Partial {
		return file, nil
	}
	whole, err := d.tree.Read(workspace.Entry{Path: file.Path, Real: file.Real, Kind: workspace.File})
	if err == nil && !strings.HasPrefix(whole.Text, file.Text) {
		err = ErrChanged
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Path, err)
	}
	return whole, nil
}
