package workspace

import (
	"path/filepath"
	"strings"
)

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
		switch {
		case !found.Kind.exists() || entry.why == errAlternate:
			found = entry
		case found.Kind == File && entry.Kind == File && entry.FromChezmoi():
			found = entry.unknown(errTwoSources)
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
