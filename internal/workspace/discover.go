package workspace

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
)

// ConfigNames are the config files of a folder, in the order that they load.
var ConfigNames = []string{"opencode.json", "opencode.jsonc"}

var (
	contentFolders = []string{"agent", "agents", "mode", "modes", "skill", "skills", "command", "commands"}
	programFiles   = []string{
		"go.mod", "Cargo.toml", "pyproject.toml", "setup.py", "requirements.txt", "pom.xml", "build.gradle", "build.gradle.kts",
		"Gemfile", "composer.json", "CMakeLists.txt", "mix.exs", "Package.swift", "pubspec.yaml", "deno.json", "src",
	}
)

// Hints tell discovery what it cannot guess.
type Hints struct {
	// Globals are absolute folders to take as global ones.
	Globals []string
	// Exact is set if there are no others. Every other config is then a project's,
	// and so is the root.
	Exact bool
	// Excluded reports whether an absolute path is to be left out. It may be nil.
	Excluded func(path string) bool
}

// Discovery is what discovery found in a repository.
type Discovery struct {
	Sites []*SearchPath
	// Unreadable are folders that could not be searched.
	Unreadable []Entry

	tree     *Tree
	root     Entry
	globals  [][]*folder // each group is installed as one folder
	projects []*folder
	loose    []Entry
}

// folder is a folder that the walk has reached.
type folder struct {
	Entry
	parent *folder
	global bool
}

// Discover finds the setups of a repository.
func Discover(t *Tree, hints Hints) (*Discovery, error) {
	// Stow's and chezmoi's names mean nothing in a repository that is only a project.
	t.plainNames = hints.Exact && len(hints.Globals) == 0
	w := &walk{Discovery: &Discovery{tree: t, root: t.rootEntry()}, hints: hints}
	w.group.SetLimit(Workers())
	w.visit(&folder{Entry: w.root})
	_ = w.group.Wait() // visit returns no errors
	for _, dir := range hints.Globals {
		_, inside := Relative(t.Root, dir)
		if _, kind := t.resolve(t.Root, dir, new(int)); inside && kind != Dir {
			return w.finish(), fmt.Errorf("the global folder %s does not exist", dir)
		}
	}
	return w.finish(), nil
}

// rootEntry reads the root's own name, and whether it lies in a chezmoi source.
func (t *Tree) rootEntry() Entry {
	var entry Entry
	for _, dir := range ancestors(t.Root) {
		as := installedName(entry, child{filepath.Base(dir), Dir})
		if as.chezmoi && entry.chezmoi == "" {
			entry.chezmoi = filepath.Dir(dir)
		}
		entry.Name = as.name
	}
	entry.Path, entry.Real, entry.Kind = t.Root, t.Root, Dir
	return entry
}

type walk struct {
	*Discovery
	hints Hints
	group errgroup.Group

	mu    sync.Mutex
	found []*folder // global folders
}

func (w *walk) record(add func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	add()
}

func (w *walk) visit(dir *folder) {
	if w.hints.Excluded != nil && w.hints.Excluded(dir.Path) {
		return
	}
	children, err := w.tree.listing(dir.Real)
	if err != nil {
		w.record(func() { w.Unreadable = append(w.Unreadable, dir.Entry) })
		return
	}
	if dir.chezmoi == "" && slices.ContainsFunc(children, marksChezmoi) {
		dir.chezmoi = dir.Real
	}
	w.classify(dir, children)
	for _, c := range children {
		if c.kind == File && (dir.chezmoi == "" || !strings.HasPrefix(c.name, "symlink_")) {
			continue
		}
		next := &folder{Entry: w.tree.enter(dir.Entry, c, 0), parent: dir}
		switch {
		case next.Kind == Unknown && next.Name == "opencode" && dir.Name == ".config" && !w.hints.Exact:
			w.record(func() { w.found = append(w.found, next) })
		case next.Kind != Dir || w.skips(dir, next.Name):
		case c.kind != Dir:
			// The walk follows no link, but a link can give a folder its role.
			if next.Name == "opencode" && !w.hints.Exact && w.holdsSetup(next.Entry) || slices.Contains(w.hints.Globals, next.Path) {
				w.record(func() { w.found = append(w.found, next) })
			}
		default:
			if !w.group.TryGo(func() error { w.visit(next); return nil }) {
				w.visit(next)
			}
		}
	}
}

func marksChezmoi(c child) bool {
	return strings.HasPrefix(c.name, ".chezmoi") && c.name != ".chezmoiroot"
}

func (w *walk) skips(dir *folder, name string) bool {
	return name == "node_modules" || strings.HasPrefix(name, ".chezmoi") ||
		(dir.global || dir.Name == ".opencode") && (name == "themes" || slices.Contains(contentFolders, name)) ||
		(dir.Name == ".claude" || dir.Name == ".agents") && name == "skills"
}

func (w *walk) classify(dir *folder, children []child) {
	isRoot := dir.parent == nil
	named := slices.ContainsFunc(children, func(c child) bool { return strings.Contains(c.name, "opencode") })
	hasConfig := named && w.holdsAny(dir.Entry, ConfigNames)
	hasDotFolder := named && w.holdsSetup(w.tree.Child(dir.Entry, ".opencode"))
	switch {
	case slices.Contains(w.hints.Globals, dir.Path):
		dir.global = true
	case w.hints.Exact:
	case dir.Name == "opencode":
		// A skill or a program may be called opencode too.
		hasConfig = hasConfig || dir.home() != nil && w.holdsAny(dir.Entry, []string{"config.json"})
		dir.global = hasConfig || w.holdsSetup(dir.Entry) && !w.holdsAny(dir.Entry, []string{"SKILL.md"}) && !w.isProgram(dir.Entry)
		if !dir.global {
			w.record(func() { w.loose = append(w.loose, dir.Entry) })
		}
	case isRoot && dir.Name == ".opencode":
		dir.global = w.holdsSetup(dir.Entry)
	case isRoot:
		dir.global = hasConfig && !hasDotFolder && w.holdsAny(dir.Entry, contentFolders) && !w.isProgram(dir.Entry)
	}
	ownConfig := hasConfig && !dir.global && dir.Name != ".opencode" && (w.hints.Exact || !dir.belongsToAnotherProgram())
	if dir.global {
		w.record(func() { w.found = append(w.found, dir) })
	}
	if ownConfig || hasDotFolder || isRoot && w.hints.Exact && !dir.global && len(w.hints.Globals) < 2 {
		w.record(func() { w.projects = append(w.projects, dir) })
	}
}

// belongsToAnotherProgram is true where opencode.json is a theme or a template
// that some other tool keeps for OpenCode.
func (f *folder) belongsToAnotherProgram() bool {
	if f.Name == "themes" {
		return true
	}
	for ; f.parent != nil && !f.global; f = f.parent {
		if f.parent.Name == ".config" {
			return true
		}
	}
	return false
}

func (l *Discovery) holdsAny(dir Entry, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		kind := l.tree.Child(dir, name).Kind
		return kind != Missing && kind != Ignored
	})
}

func (l *Discovery) holdsSetup(dir Entry) bool {
	return l.holdsAny(dir, ConfigNames) || l.holdsAny(dir, contentFolders)
}

func (l *Discovery) isProgram(dir Entry) bool {
	// OpenCode itself writes a package.json, for its plugins.
	manifest, err := l.tree.Read(l.tree.Child(dir, "package.json"))
	return l.holdsAny(dir, programFiles) || err == nil && !strings.Contains(manifest.Text, `"@opencode`)
}
