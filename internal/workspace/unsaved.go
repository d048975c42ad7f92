package workspace

import (
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"sync"
)

// unsaved is text that stands in for what is on the disk: an editor's, or a planned edit's.
type unsaved struct {
	// texts holds each file's text, by its real path.
	texts map[string]string
	// children holds the files, and the folders above them, by the folder that they are in.
	children additions
	// removed holds the real paths of the files that are to be deleted.
	removed map[string]bool
	// listings holds the listings that the children were added to, by folder.
	listings *sync.Map
}

// With returns the tree as it would be with new text in some files, given by their
// real paths. A file need not exist. Earlier new text stays, unless it is replaced.
func (t *Tree) With(texts map[string]string) *Tree { return t.changed(texts, nil) }

// Without returns the tree as it would be once some files, given by their real paths, are deleted.
func (t *Tree) Without(paths ...string) *Tree { return t.changed(nil, paths) }

func (t *Tree) changed(texts map[string]string, removed []string) *Tree {
	next := unsaved{
		texts:    map[string]string{},
		children: additions{},
		removed:  map[string]bool{},
		listings: &sync.Map{},
	}
	maps.Copy(next.texts, t.unsaved.texts)
	maps.Copy(next.removed, t.unsaved.removed)
	for path, text := range texts {
		next.texts[path] = text
		delete(next.removed, path)
	}
	for _, path := range removed {
		next.removed[path] = true
		delete(next.texts, path)
	}
	for path := range next.texts {
		next.children.add(path, File)
	}
	changed := *t
	changed.unsaved = next
	return &changed
}

// Saved returns the tree without any new text. It remembers the folders that it has read.
func (t *Tree) Saved() *Tree {
	saved := *t
	saved.unsaved = unsaved{}
	return &saved
}

// apply makes an entry exist if there is new text in it or under it, and go if it is removed.
func (u unsaved) apply(entry Entry) Entry {
	_, written := u.texts[entry.Real]
	switch {
	case written:
		entry.Kind = File
	case u.removed[entry.Real]:
		entry.Kind = Missing
	case entry.Kind == Missing && u.children[entry.Real] != nil:
		entry.Kind = Dir
	}
	return entry
}

// additions are children that folders lack on the disk: the kind of each name, by folder.
type additions map[string]map[string]Kind

// add records a path, and the folders above it.
func (a additions) add(path string, kind Kind) {
	dir := filepath.Dir(path)
	if dir == path {
		return
	}
	if a[dir] == nil {
		a[dir] = map[string]Kind{}
		a.add(dir, Dir)
	}
	a[dir][filepath.Base(path)] = kind
}

// addTo completes what reading a folder gave.
func (a additions) addTo(dir string, children []child, err error) ([]child, error) {
	if a[dir] == nil || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return children, err
	}
	all := slices.Clone(children)
	for name, kind := range a[dir] {
		if _, found := indexOf(children, name); !found {
			all = append(all, child{name: name, kind: kind})
		}
	}
	sortByName(all)
	return all, nil
}
