// Package workspace finds what OpenCode would load, in a repository, a git
// revision or on this machine, behind one view of the file system.
package workspace

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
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
	// plainNames is set where stow's and chezmoi's names mean nothing.
	plainNames bool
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
func (t *Tree) Close() error { return t.store.close() }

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

// lastOfEachName lets one of yadm's alternates stand for the others, and for the plain file that it replaces.
func lastOfEachName(entries []Entry) []Entry {
	last := map[string]string{}
	for _, entry := range entries {
		last[entry.Name] = entry.Path
	}
	return slices.DeleteFunc(entries, func(entry Entry) bool { return last[entry.Name] != entry.Path })
}

// Child returns the entry of a folder that is installed under the name.
func (t *Tree) Child(dir Entry, name string) Entry { return t.holding(dir.Real).child(dir, name, 0) }

// child is Child after some hops, which are the chezmoi links followed so far.
func (t *Tree) child(dir Entry, name string, hops int) Entry {
	entry := Entry{Name: name, Path: join(dir.Path, name), Real: join(dir.Real, name), why: dir.why}
	switch {
	case dir.Kind == Unknown || dir.Kind == Ignored:
		entry.Kind = dir.Kind
	case dir.Kind == Dir && t.Live():
		entry.Real, entry.Kind = statDisk(entry.Real)
	case dir.Kind == Dir:
		entry = t.installedAs(dir, entry, hops)
	}
	return t.unsaved.apply(entry)
}

// installedAs returns the child of a folder that gets the wanted entry's name
// once installed. With none, it returns that entry.
func (t *Tree) installedAs(dir, wanted Entry, hops int) Entry {
	l, err := t.listing(dir.Real)
	if err != nil {
		wanted.Kind = Special
	}
	dir = dir.markedBy(l)
	found := wanted
	// Every spelling of a name holds it, but for its dot.
	stem := strings.TrimPrefix(wanted.Name, ".")
	for _, c := range l.children {
		if !strings.Contains(c.name, stem) || t.installedName(dir, c).name != wanted.Name {
			continue
		}
		entry := t.enter(dir, l.seen(c), hops)
		if !found.Kind.exists() || entry.why == errAlternate {
			found = entry
		}
	}
	return t.orExternal(dir, found)
}

// At returns the entry at a path from the root, under the names that the repository has.
func (t *Tree) At(path string) Entry {
	entry := Entry{Name: filepath.Base(path), Path: filepath.Join(t.Root, path)}
	entry.Real, entry.Kind = t.resolve(t.Root, path)
	return entry
}

// Find follows a path, as it is once installed, from a folder.
func (t *Tree) Find(dir Entry, path string) Entry { return t.holding(dir.Real).find(dir, path, 0) }

func (t *Tree) find(dir Entry, path string, hops int) Entry {
	path = filepath.Clean(path)
	switch {
	case filepath.IsAbs(path) && t.Live():
		return t.unsaved.apply(At(path))
	case filepath.IsAbs(path):
		return Entry{Path: path, Real: path, Kind: Unknown}
	}
	for name := range strings.SplitSeq(path, string(filepath.Separator)) {
		switch {
		case name == ".." && dir.Path == t.Root:
			dir.Kind = Unknown
			return dir
		case name == "..":
			dir = t.parent(dir)
		case name != ".":
			dir = t.child(dir, name, hops)
		}
	}
	return dir
}

// parent returns the folder through which an entry was reached.
func (t *Tree) parent(e Entry) Entry {
	path := filepath.Dir(e.Path)
	dir := Entry{Name: filepath.Base(path), Path: path, Real: path, Kind: Dir, origin: e.origin.parent()}
	switch {
	case e.Path == e.Real && (e.Kind == File || e.Kind == Dir): // no link leads here
	case t.Live():
		dir.Real, dir.Kind = statDisk(path)
	default:
		dir.Real, dir.Kind = t.resolve(t.Root, path)
	}
	return dir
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
