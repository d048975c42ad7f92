package workspace

import (
	"path/filepath"
	"slices"
	"strings"
)

// child is one line of a folder's listing.
type child struct {
	name string
	kind Kind
}

// isFolder also holds for a submodule whose files are not here.
func (c child) isFolder() bool { return c.kind == Dir || c.kind == Unknown }

// listing is what a folder holds, and what its files say about the others.
type listing struct {
	dir string
	// children are sorted by name. Their kinds take no account of git's ignore rules.
	children []child
	git      *ignoreRules
	dotfiles dotfileMarks
}

// seen returns a child with the kind Ignored if git ignores it.
func (l *listing) seen(c child) child {
	if c.name == ".git" || l.git.leaveOut(l.dir, c) {
		c.kind = Ignored
	}
	return c
}

// find returns the child that has exactly the name. If there is none, its kind is Missing.
func (l *listing) find(name string) child {
	if at, found := indexOf(l.children, name); found {
		return l.children[at]
	}
	return child{name: name}
}

func indexOf(children []child, name string) (at int, found bool) {
	return slices.BinarySearchFunc(children, name, func(c child, name string) int {
		return strings.Compare(c.name, name)
	})
}

func sortByName(children []child) {
	slices.SortFunc(children, func(a, b child) int { return strings.Compare(a.name, b.name) })
}

// listing reads a real folder. With an error, the listing is empty.
func (t *Tree) listing(dir string) (*listing, error) {
	if t.unsaved.children[dir] == nil {
		return t.savedListing(dir)
	}
	if cached, ok := t.unsaved.listings.Load(dir); ok {
		return cached.(*listing), nil
	}
	saved, err := t.savedListing(dir)
	withUnsaved := *saved
	withUnsaved.children, err = t.unsaved.children.addTo(dir, saved.children, err)
	if err == nil {
		t.unsaved.listings.Store(dir, &withUnsaved)
	}
	return &withUnsaved, err
}

func (t *Tree) savedListing(dir string) (*listing, error) {
	if cached, ok := t.listings.Load(dir); ok {
		return cached.(*listing), nil
	}
	l := &listing{dir: dir}
	var err error
	l.children, err = t.store.list(dir)
	if t.OnDisk() && !t.Live() {
		l.git = t.ignoreRulesOf(l)
	}
	if l.git != nil {
		l.children, err = l.git.checkout.complete(dir, l.children, err)
	}
	if err != nil {
		return &listing{dir: dir, git: l.git}, err
	}
	if !t.Live() {
		l.dotfiles = t.readDotfileMarks(l)
	}
	t.listings.Store(dir, l)
	return l, nil
}

// ignoreRulesOf returns git's rules for a folder that is being listed.
func (t *Tree) ignoreRulesOf(l *listing) *ignoreRules {
	if l.dir == t.Root || l.find(".git").kind != Missing {
		return t.ignoreRulesFromTop(l.dir)
	}
	rules := t.inheritedRules(l.dir)
	if l.find(".gitignore").kind == File {
		return rules.withFile(l.dir, join(l.dir, ".gitignore"))
	}
	return rules
}

func (t *Tree) ignoreRulesFromTop(dir string) *ignoreRules {
	repository := t.env.Repository(dir)
	// An ignored folder that is asked for by name is no part of the repository around it.
	if repository == nil || repository.Ignores(dir) {
		return nil
	}
	return repository.ignoreRulesIn(dir, t.trackedOnly)
}

// inheritedRules returns the rules that a folder below the root gets from those above it.
func (t *Tree) inheritedRules(dir string) *ignoreRules {
	if t.Live() || len(dir) <= len(t.Root) {
		return nil
	}
	outer, _ := t.savedListing(filepath.Dir(dir)) // even an unreadable folder has its rules
	return outer.git.inside(dir)
}
