package workspace

import (
	"path/filepath"
	"slices"
)

// A project in a subfolder of a repository is stacked on the projects above it, and those can override it.

// Below returns the tree as a subfolder of another, which it then owns. If that has no
// project above the root, it is closed, and the tree stays as it is.
func (t *Tree) Below(top *Tree) *Tree {
	top.plainNames = true // only the files of projects are read from it
	isProject := func(dir Entry) bool { return top.holdsAny(dir, ConfigNames...) || top.holdsAny(dir, ".opencode") }
	if !slices.ContainsFunc(top.foldersDownTo(filepath.Dir(t.Root)), isProject) {
		_ = top.Close() // it was only read
		return t
	}
	below := *t
	below.outer = top
	return &below
}

// IsAbove reports whether a real path is read only as part of the projects above the root.
func (t *Tree) IsAbove(path string) bool {
	return t.outer != nil && t.holding(path).Root == t.outer.Root
}

// foldersDownTo returns the folders from the top of all that is read to one in the tree.
func (t *Tree) foldersDownTo(dir string) []Entry {
	var folders []Entry
	if t.outer != nil {
		folders = t.outer.foldersDownTo(filepath.Dir(t.Root))
	}
	at := t.rootEntry()
	folders = append(folders, at)
	for _, path := range ancestors(dir)[len(ancestors(t.Root)):] {
		name := filepath.Base(path)
		l, _ := t.listing(at.Real) // in an unreadable folder, it is missing
		_, kind := t.resolve(at.Real, name)
		at = t.enter(at.markedBy(l), child{name: name, kind: kind}, 0)
		folders = append(folders, at)
	}
	return folders
}
