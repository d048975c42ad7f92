package session

import (
	"fmt"
	"path/filepath"

	"ocvet/internal/opencode"
	"ocvet/internal/settings"
	"ocvet/internal/workspace"
)

// Opener holds all that decides how setups are opened, beside the files themselves.
type Opener struct {
	workspace.Environment
	// Host is nil to leave the generation to the settings or the files.
	Host *opencode.Generation
	// Global, if not nil, is the one global folder of every setup.
	Global *workspace.GlobalFolder
	// RuleIDs are the rules that settings may name.
	RuleIDs []string
	// Unsaved holds text that stands in for files on the disk, by real path. A file need not exist.
	Unsaved map[string]string
	// Source is where Open reads from. Nil is the disk.
	Source Source
	// TrackedOnly leaves out the files that git does not track.
	TrackedOnly bool
	// StacksSubfolder puts the projects of a repository's subfolder on those above it.
	StacksSubfolder bool
}

// Source opens the tree of a folder: on the disk, or in a revision.
type Source func(env workspace.Environment, dir string) (*workspace.Tree, error)

// Disk is the source of the files as they are now.
func Disk(env workspace.Environment, dir string) (*workspace.Tree, error) { return env.OpenFolder(dir) }

// read opens a tree, and reads the settings at its root or else at its git root.
// If those have a mistake, it returns the defaults along with the error.
func (o Opener) read(open Source, dir string) (*workspace.Tree, *settings.Settings, error) {
	tree, err := o.openTree(open, dir)
	if err != nil {
		return nil, nil, err
	}
	chosen, err := o.settingsFor(open, tree)
	return o.stacked(open, tree), chosen, err
}

func (o Opener) stacked(open Source, tree *workspace.Tree) *workspace.Tree {
	if !o.StacksSubfolder {
		return tree
	}
	repository := o.repositoryOf(tree.Root)
	if repository == nil || repository.Bare() || repository.Top == tree.Root {
		return tree
	}
	top, err := o.openTree(open, repository.Top)
	if err != nil { // its settings could not be read either, which is reported
		return tree
	}
	return tree.Below(top)
}

func (o Opener) openTree(open Source, dir string) (*workspace.Tree, error) {
	tree, err := open(o.Environment, dir)
	if err != nil {
		return nil, err
	}
	if o.TrackedOnly {
		tree = tree.TrackedOnly()
	}
	return o.withUnsaved(tree), nil
}

func (o Opener) withUnsaved(tree *workspace.Tree) *workspace.Tree {
	if len(o.Unsaved) == 0 || !tree.OnDisk() {
		return tree
	}
	return tree.With(o.Unsaved)
}

// discover finds where the setups of a tree are, but does not load them yet. The
// error is for a global folder that the settings name and the tree lacks.
func (o Opener) discover(tree *workspace.Tree, chosen *settings.Settings) (*Session, error) {
	discovery, err := workspace.Discover(tree, o.hints(tree, chosen))
	s := &Session{
		Tree:      discovery.Tree,
		Settings:  chosen,
		opener:    o,
		discovery: discovery,
		loader:    opencode.NewLoader(discovery.Tree),
		choice:    o.choose(chosen.Host),
	}
	for _, dir := range discovery.Unreadable {
		s.Unreadable = append(s.Unreadable, tree.Stub(dir))
	}
	if err != nil && chosen.Name != "" {
		err = fmt.Errorf("%s: %w", chosen.Name, err)
	}
	return s, err
}

func (o Opener) hints(tree *workspace.Tree, chosen *settings.Settings) workspace.Hints {
	hints := workspace.Hints{Exact: chosen.Exact, Only: o.Global, Excluded: chosen.Excluded}
	for _, dir := range chosen.Globals {
		hints.Globals = append(hints.Globals, filepath.Join(chosen.Dir, dir))
	}
	if o.Global == nil { // that folder may have any name
		isBarren := tree.Barren(hints.Globals)
		hints.Excluded = func(dir string) bool { return isBarren(dir) || chosen.Excluded(dir) }
	}
	return hints
}

// choose returns the generation of --host, else the one that settings name. An empty choice leaves it to the files.
func (o Opener) choose(named *opencode.Generation) opencode.Choice {
	switch {
	case o.Host != nil:
		return opencode.Choice{Generation: o.Host, Why: "set by --host"}
	case named != nil:
		return opencode.Choice{Generation: named, Why: "set in the settings"}
	default:
		return opencode.Choice{}
	}
}
