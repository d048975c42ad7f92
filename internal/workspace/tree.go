// Package workspace finds what OpenCode would load, in a repository, a git
// revision or on this machine, behind one view of the file system.
package workspace

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// store is where bytes come from: the disk or a git revision.
type store interface {
	list(dir string) ([]child, error) // sorted by name
	readlink(path string) (string, error)
	// read returns the first bytes of a file: all of them, or the limit.
	read(path string, limit int) (string, error)
	close() error
}

// Tree reads files. It is safe for concurrent use.
type Tree struct {
	// Root is the folder that the repo view never leaves. It is empty in the live view.
	Root string

	env   Environment
	store store
	// listings holds the listing of each folder that was read, by its real path.
	listings *sync.Map
	unsaved  unsaved
	// outside, if not nil, holds a global folder that is no part of the repository.
	outside *Tree
	// outer, if not nil, is the whole repository, which has projects above the root.
	outer *Tree
	// plainNames is set where stow's and chezmoi's names mean nothing.
	plainNames bool
	// unlisted is set if stow's and chezmoi's ignore lists are not followed.
	unlisted bool
	// trackedOnly is set if git's untracked files are left out.
	trackedOnly bool
	// decoded, if not nil, is set once a dotfile manager's name or list has changed an entry.
	decoded *atomic.Bool
}

func (e Environment) newTree(s store, root string) *Tree {
	return &Tree{Root: root, env: e, store: s, listings: &sync.Map{}}
}

// OpenFolder returns the repo view of a folder.
func (e Environment) OpenFolder(dir string) (*Tree, error) {
	root, err := e.RealPath(dir)
	if err != nil {
		return nil, err
	}
	tree := e.newTree(disk{}, root)
	if _, err := tree.listing(root); err != nil {
		return nil, fmt.Errorf("%s: %w", dir, Cause(err))
	}
	return tree, nil
}

// TrackedOnly returns the tree without the files that git does not track.
func (t *Tree) TrackedOnly() *Tree {
	tracked := t.Fresh()
	tracked.trackedOnly = true
	return tracked
}

// Workers is how many files to read at once.
func Workers() int { return min(runtime.GOMAXPROCS(0), 8) }

// Live reports whether the tree is this machine as OpenCode sees it.
func (t *Tree) Live() bool { return t.Root == "" }

// OnDisk reports whether the tree is a folder, and not a revision.
func (t *Tree) OnDisk() bool { return t.store == disk{} }

// Close releases what the tree holds open.
func (t *Tree) Close() error {
	if t.outer != nil {
		return errors.Join(t.store.close(), t.outer.Close())
	}
	return t.store.close()
}

// Fresh returns the tree as it is saved now, without what it remembers of the disk.
func (t *Tree) Fresh() *Tree {
	fresh := *t
	fresh.listings = &sync.Map{}
	fresh.unsaved = unsaved{}
	return &fresh
}

// List returns what a folder holds, without what is ignored or missing. An Unknown one gives an error.
func (t *Tree) List(dir Entry) ([]Entry, error) {
	t = t.holding(dir.Real)
	if dir.Kind == Unknown {
		return nil, t.whyUnknown(dir)
	}
	if dir.Kind != Dir {
		return nil, nil
	}
	l, err := t.listing(dir.Real)
	dir = dir.markedBy(l)
	entries := make([]Entry, 0, len(l.children))
	for _, c := range l.children {
		if entry := t.enter(dir, l.seen(c), 0); entry.Kind.exists() {
			entries = append(entries, entry)
		}
	}
	if l.dotfiles.alternates {
		entries = lastOfEachName(entries)
	}
	return t.withExternals(dir, entries), Cause(err)
}

// DanglingLinks returns the links in a folder that lead nowhere, which List leaves out.
func (t *Tree) DanglingLinks(dir Entry) []Entry {
	if dir.Kind != Dir {
		return nil
	}
	t = t.holding(dir.Real)
	l, _ := t.listing(dir.Real) // one that cannot be read has no children
	var links []Entry
	for _, c := range l.children {
		if c.kind == Dir || c.kind == File {
			continue
		}
		if entry := t.Child(dir, c.name); entry.Kind == Missing && t.LinkTarget(entry.Path) != "" {
			links = append(links, entry)
		}
	}
	return links
}

// lastOfEachName lets one of yadm's alternates stand for the others, and for the plain file that it replaces.
func lastOfEachName(entries []Entry) []Entry {
	last := map[string]string{}
	for _, entry := range entries {
		last[entry.Name] = entry.Path
	}
	return slices.DeleteFunc(entries, func(entry Entry) bool { return last[entry.Name] != entry.Path })
}

// enter makes the entry for a line of a folder's listing.
func (t *Tree) enter(dir Entry, c child, hops int) Entry {
	entry := Entry{Name: c.name, Real: join(dir.Real, c.name), Kind: c.kind}
	entry.Path = entry.Real
	if dir.Path != dir.Real {
		entry.Path = join(dir.Path, c.name)
	}
	switch c.kind {
	case link:
		entry.Real, entry.Kind = t.follow(dir.Real, c.name)
	case Unknown:
		entry = entry.unknown(errSubmodule)
	case notCheckedOut:
		entry = entry.unknown(errSparse)
	}
	if t.unsaved.removed[entry.Real] {
		entry.Kind = Missing
	}
	if t.Live() {
		return entry
	}
	return t.install(dir, entry, c, hops)
}
