package workspace

import (
	"maps"
	"path/filepath"
)

// MarksDiffer reports whether stow's or chezmoi's own files are not those of an
// older tree, in any folder that has been read so far.
func (t *Tree) MarksDiffer(old *Tree) bool { return t.hasOtherMarks(old) || old.hasOtherMarks(t) }

func (t *Tree) hasOtherMarks(other *Tree) bool {
	for _, cached := range t.listings.Range {
		own := cached.(*listing)
		if own.dotfiles.files == nil {
			continue
		}
		if !maps.Equal(own.dotfiles.files, other.listingLike(t, own.dir).dotfiles.files) {
			return true
		}
	}
	return false
}

// listingLike returns the listing of the folder that stands where another tree's does.
func (t *Tree) listingLike(other *Tree, dir string) *listing {
	fromRoot, inside := Relative(other.Root, dir)
	if !inside {
		return &listing{}
	}
	l, _ := t.savedListing(filepath.Join(t.Root, fromRoot)) // a folder that is not there has no marks
	return l
}

// WithMarksOf returns the tree as it is installed under the ignore lists and
// the chezmoi source of an older one.
func (t *Tree) WithMarksOf(old *Tree) *Tree {
	marked := t.Fresh()
	marked.takeMarks(old, t.Root)
	return marked
}

// takeMarks gives a folder, and all below it, the marks that it had. No one else has its listings yet.
func (t *Tree) takeMarks(old *Tree, dir string) {
	l, _ := t.savedListing(dir) // discovery reports a folder that cannot be read
	was := old.listingLike(t, dir).dotfiles
	l.dotfiles.chezmoiIgnore = was.chezmoiIgnore
	l.dotfiles.stow = was.stow
	l.dotfiles.chezmoiSource = ""
	if source, inside := Relative(old.Root, was.chezmoiSource); inside && was.chezmoiSource != "" {
		l.dotfiles.chezmoiSource = filepath.Join(t.Root, source)
	}
	for _, c := range l.children {
		if l.seen(c).kind == Dir {
			t.takeMarks(old, join(dir, c.name))
		}
	}
}

// WithoutIgnoreLists returns the tree as it would be installed if stow and chezmoi had none.
func (t *Tree) WithoutIgnoreLists() *Tree {
	all := *t
	all.unlisted = true
	return &all
}
