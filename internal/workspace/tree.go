// Package workspace finds what OpenCode would load, in a repository, a git
// revision or on this machine, behind one view of the file system.
package workspace

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// Kind says what an entry is, once links are followed.
type Kind uint8

// The kinds.
const (
	Missing Kind = iota
	File
	Dir
	// Special is a pipe, a device, or something that may not be looked at.
	Special
	// Unknown is there, but what it holds cannot be seen from the repository.
	Unknown
	// Ignored is an untracked file or folder that git ignores.
	Ignored
	link
)

// Entry is a file or a folder.
type Entry struct {
	// Name is the name once installed, without stow's and chezmoi's changes.
	Name string
	// Path is how the entry was reached, and Real where it is past any link.
	Path, Real string
	Kind       Kind
	Template   bool
	// chezmoi is the root of the chezmoi source that the entry is in, if any.
	chezmoi string
}

// child is one line of a folder's listing.
type child struct {
	name string
	kind Kind
}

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
	// Root is the folder that the repo view never leaves. It is empty in the
	// live view.
	Root string

	store store
	// marked holds what git ignores, and the submodules that are not checked out.
	marked     map[string]Kind
	listings   *sync.Map // folder -> []child
	overlay    map[string]string
	plainNames bool
}

func newTree(s store, root string) *Tree { return &Tree{Root: root, store: s, listings: &sync.Map{}} }

// Live reports whether the tree is this machine as OpenCode sees it.
func (t *Tree) Live() bool { return t.Root == "" }

// OnDisk reports whether the tree is a folder, and not a revision.
func (t *Tree) OnDisk() bool { return t.store == disk{} }

// LinkTarget returns the text of a link, or "" for anything else.
func (t *Tree) LinkTarget(path string) string {
	target, _ := t.store.readlink(path) // only a link has one
	return target
}

// Close releases what the tree holds open.
func (t *Tree) Close() error { return t.store.close() }

// With returns the tree as it would be with new text in some files, by real path.
func (t *Tree) With(texts map[string]string) *Tree {
	changed := *t
	changed.overlay = maps.Clone(texts)
	return &changed
}

// Fresh returns the tree without what it remembers of the disk.
func (t *Tree) Fresh() *Tree {
	return &Tree{Root: t.Root, store: t.store, marked: t.marked, listings: &sync.Map{}}
}

func (t *Tree) listing(dir string) ([]child, error) {
	if cached, ok := t.listings.Load(dir); ok {
		return cached.([]child), nil
	}
	children, err := t.store.list(dir)
	if err != nil {
		return nil, err
	}
	for i := range children {
		if children[i].name == ".git" {
			children[i].kind = Ignored
		} else if len(t.marked) > 0 {
			children[i].kind = cmp.Or(t.marked[join(dir, children[i].name)], children[i].kind)
		}
	}
	t.listings.Store(dir, children)
	return children, nil
}

// List returns what a folder holds, without what is ignored or missing.
func (t *Tree) List(dir Entry) ([]Entry, error) {
	if dir.Kind != Dir {
		return nil, nil
	}
	children, err := t.listing(dir.Real)
	entries := make([]Entry, 0, len(children))
	for _, c := range children {
		if entry := t.enter(dir, c, 0); entry.Kind != Ignored && entry.Kind != Missing {
			entries = append(entries, entry)
		}
	}
	return entries, Cause(err)
}

// Child returns the entry of a folder that is installed under the name.
func (t *Tree) Child(dir Entry, name string) Entry { return t.child(dir, name, 0) }

func (t *Tree) child(dir Entry, name string, hops int) Entry {
	entry := Entry{Name: name, Path: join(dir.Path, name), Real: join(dir.Real, name), chezmoi: dir.chezmoi}
	switch {
	case dir.Kind == Unknown || dir.Kind == Ignored:
		entry.Kind = dir.Kind
	case dir.Kind != Dir:
	case t.Live():
		entry.Real, entry.Kind = statDisk(entry.Real)
	default:
		children, err := t.listing(dir.Real)
		if err != nil {
			entry.Kind = Special
		}
		for _, c := range children {
			if strings.Contains(c.name, strings.TrimPrefix(name, ".")) && t.installedName(dir, c).name == name {
				if entry = t.enter(dir, c, hops); entry.Kind != Missing && entry.Kind != Ignored {
					break
				}
			}
		}
	}
	if _, planned := t.overlay[entry.Real]; planned {
		entry.Kind = File
	}
	return entry
}

// PlainFile finds a regular file of exactly that name without listing its folder,
// which halves the system calls for a skill. If it reports false, List must say.
func (t *Tree) PlainFile(dir Entry, name string) (Entry, bool) {
	// Elsewhere a name in another case would pass.
	if runtime.GOOS != "linux" || !t.OnDisk() || dir.Kind != Dir {
		return Entry{}, false
	}
	path := join(dir.Real, name)
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || t.marked[path] != Missing {
		return Entry{}, false
	}
	return t.enter(dir, child{name, File}, 0), true
}

// At returns the entry at a path from the root, under the names that the repository has.
func (t *Tree) At(path string) Entry {
	entry := Entry{Name: filepath.Base(path), Path: filepath.Join(t.Root, path)}
	entry.Real, entry.Kind = t.resolve(t.Root, path, new(int))
	return entry
}

// Find follows a path, as it is once installed, from a folder.
func (t *Tree) Find(dir Entry, path string) Entry { return t.find(dir, path, 0) }

func (t *Tree) find(dir Entry, path string, hops int) Entry {
	path = filepath.Clean(path)
	if t.Live() {
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir.Path, path)
		}
		return At(path)
	}
	if filepath.IsAbs(path) {
		return Entry{Path: path, Real: path, Kind: Unknown}
	}
	for name := range strings.SplitSeq(path, string(filepath.Separator)) {
		switch {
		case name == ".":
		case name != "..":
			dir = t.child(dir, name, hops)
		case dir.Path == t.Root:
			dir.Kind = Unknown
			return dir
		default:
			dir.Path = filepath.Dir(dir.Path)
			dir.Real, dir.Kind = t.resolve(t.Root, dir.Path, new(int))
		}
	}
	return dir
}

func (t *Tree) enter(dir Entry, c child, hops int) Entry {
	entry := Entry{Name: c.name, Real: join(dir.Real, c.name), Kind: c.kind}
	if entry.Path = entry.Real; dir.Path != dir.Real {
		entry.Path = join(dir.Path, c.name)
	}
	if t.Live() {
		if c.kind == link {
			entry.Real, entry.Kind = statDisk(entry.Real)
		}
		return entry
	}
	if c.kind == link {
		if resolved, kind := t.resolve(dir.Real, c.name, new(int)); kind == File || kind == Dir || kind == Special {
			entry.Real, entry.Kind = resolved, kind
		} else {
			entry.Kind = Unknown
		}
	}
	return t.install(dir, entry, t.installedName(dir, c), hops)
}

const maxLinks = 40

// resolve follows a path as the operating system would, but only inside Root.
func (t *Tree) resolve(dir, path string, followed *int) (string, Kind) {
	if filepath.IsAbs(path) {
		inside, ok := Relative(t.Root, path)
		if !ok {
			return path, Unknown
		}
		dir, path = t.Root, inside
	}
	kind := Dir
	for name := range strings.SplitSeq(filepath.ToSlash(path), "/") {
		switch {
		case kind != Dir || name == ".." && dir == t.Root:
			return dir, Unknown
		case name == "..":
			dir = filepath.Dir(dir)
		case name != "" && name != ".":
			children, _ := t.listing(dir) // an unreadable folder shows nothing
			at, found := slices.BinarySearchFunc(children, name, func(c child, name string) int { return strings.Compare(c.name, name) })
			if !found {
				return dir, Missing
			}
			if kind = children[at].kind; kind != link {
				dir = join(dir, name)
				continue
			}
			target, err := t.store.readlink(join(dir, name))
			if *followed++; *followed > maxLinks {
				return dir, Special
			} else if err != nil {
				return dir, Unknown
			}
			dir, kind = t.resolve(dir, target, followed)
		}
	}
	return dir, kind
}
