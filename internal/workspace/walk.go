package workspace

import (
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
)

// folder is a folder that the walk has reached.
type folder struct {
	Entry
	// parent is nil for the root.
	parent *folder
	global bool
}

// home returns the folder that mirrors the home folder, for one at .config/opencode.
func (f *folder) home() *folder {
	if f.parent != nil && f.parent.Name == ".config" {
		return f.parent.parent
	}
	return nil
}

// walk searches a tree for OpenCode's folders.
type walk struct {
	tree    *Tree
	hints   Hints
	workers errgroup.Group

	mu                sync.Mutex
	globals, projects []*folder
	// loose are named opencode but hold no setup.
	loose, unreadable []*folder
	// unnamed are laid out as global folders, under another name than opencode.
	unnamed []*folder
	// submodules are those whose files are not here, and that have no role.
	submodules []*folder
}

// search walks the whole tree. Each list of the result is sorted by path.
func search(tree *Tree, root Entry, hints Hints) *walk {
	w := &walk{tree: tree, hints: hints}
	w.workers.SetLimit(Workers())
	w.visit(&folder{Entry: root})
	_ = w.workers.Wait() // visit returns no errors
	for _, list := range [][]*folder{w.globals, w.projects, w.loose, w.unreadable, w.unnamed, w.submodules} {
		slices.SortFunc(list, func(a, b *folder) int { return strings.Compare(a.Path, b.Path) })
	}
	return w
}

func (w *walk) record(list *[]*folder, dir *folder) {
	w.mu.Lock()
	defer w.mu.Unlock()
	*list = append(*list, dir)
}

func (w *walk) visit(dir *folder) {
	if w.hints.Excluded != nil && w.hints.Excluded(dir.Path) {
		return
	}
	l, err := w.tree.listing(dir.Real)
	if err != nil {
		w.record(&w.unreadable, dir)
		return
	}
	dir.Entry = dir.markedBy(l)
	w.classify(dir, l.children)
	for _, c := range l.children {
		mayBeFolder := c.kind != File || strings.HasPrefix(c.name, "symlink_")
		if mayBeFolder && c.name != "node_modules" {
			w.visitChild(dir, l.seen(c))
		}
	}
}

func (w *walk) visitChild(dir *folder, c child) {
	next := &folder{Entry: w.tree.enter(dir.Entry, c, 0), parent: dir}
	switch {
	case next.Kind == Unknown:
		w.visitUnknown(next)
	case next.Kind != Dir || holdsNoSetups(dir, next.Name):
		return
	case c.kind == Dir:
		w.visitSoon(next)
	case w.isLinkedGlobal(next):
		// The walk follows no link, but a link can give a folder its role.
		w.record(&w.globals, next)
	}
}

// visitUnknown records a folder that cannot be seen, if it is a submodule or stands where a global folder does.
func (w *walk) visitUnknown(dir *folder) {
	isFolder := dir.why == errSubmodule
	mayBeGlobal := !w.hints.Exact
	switch {
	case slices.Contains(w.hints.Globals, dir.Path):
		w.record(&w.globals, dir)
	case holdsNoSetups(dir.parent, dir.Name):
		return
	case mayBeGlobal && dir.Name == "opencode" && (isFolder || dir.parent.Name == ".config"):
		w.record(&w.globals, dir)
	case mayBeGlobal && dir.Name == ".config" && (isFolder || dir.why == errAlternate):
		inside := &folder{Entry: dir.Entry, parent: dir}
		inside.Name = "opencode"
		w.record(&w.globals, inside)
	case isFolder && dir.Name != ".opencode":
		w.record(&w.submodules, dir)
	}
}

// visitSoon visits a folder on another worker, or at once if all are busy.
func (w *walk) visitSoon(dir *folder) {
	started := w.workers.TryGo(func() error {
		w.visit(dir)
		return nil
	})
	if !started {
		w.visit(dir)
	}
}

// holdsNoSetups reports whether a folder's child is known for something else, such as skills.
func holdsNoSetups(dir *folder, name string) bool {
	switch {
	case strings.HasPrefix(name, ".chezmoi"):
		return true
	case dir.Name == ".opencode" && name == "opencode": // which is one folder too deep, and no global one
		return true
	case dir.global || dir.Name == ".opencode":
		return name == "themes" || slices.Contains(contentFolders, name)
	default:
		return name == "skills" && (dir.Name == ".claude" || dir.Name == ".agents")
	}
}
