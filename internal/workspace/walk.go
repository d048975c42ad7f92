package workspace

import (
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
)

// ConfigNames are the config files of a folder, in the order that they load.
var ConfigNames = []string{"opencode.json", "opencode.jsonc"}

var (
	// contentFolders hold a config folder's agents, skills and commands.
	contentFolders = []string{"agent", "agents", "mode", "modes", "skill", "skills", "command", "commands"}
	// codeFolders hold its plugins and custom tools.
	codeFolders = []string{"plugin", "plugins", "tool", "tools"}
	// programFiles show that a folder holds a program's source.
	programFiles = []string{
		"go.mod", "Cargo.toml", "pyproject.toml", "setup.py", "requirements.txt", "pom.xml", "build.gradle",
		"build.gradle.kts", "Gemfile", "composer.json", "CMakeLists.txt", "mix.exs", "Package.swift",
		"pubspec.yaml", "deno.json", "src",
	}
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
}

// search walks the whole tree. Each list of the result is sorted by path.
func search(tree *Tree, root Entry, hints Hints) *walk {
	w := &walk{tree: tree, hints: hints}
	w.workers.SetLimit(Workers())
	w.visit(&folder{Entry: root})
	_ = w.workers.Wait() // visit returns no errors
	for _, list := range [][]*folder{w.globals, w.projects, w.loose, w.unreadable} {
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

// visitUnknown records a folder that cannot be seen, if it stands where a global folder does.
func (w *walk) visitUnknown(dir *folder) {
	isFolder := dir.why == errSubmodule
	switch {
	case slices.Contains(w.hints.Globals, dir.Path):
		w.record(&w.globals, dir)
	case w.hints.Exact || holdsNoSetups(dir.parent, dir.Name):
		return
	case dir.Name == "opencode" && (isFolder || dir.parent.Name == ".config"):
		w.record(&w.globals, dir)
	case dir.Name == ".config" && (isFolder || dir.why == errAlternate):
		inside := &folder{Entry: dir.Entry, parent: dir}
		inside.Name = "opencode"
		w.record(&w.globals, inside)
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
	case dir.global || dir.Name == ".opencode":
		return name == "themes" || slices.Contains(contentFolders, name)
	default:
		return name == "skills" && (dir.Name == ".claude" || dir.Name == ".agents")
	}
}

// classify records a folder in each role that it has.
func (w *walk) classify(dir *folder, children []child) {
	has := w.signsIn(dir, children)
	dir.global = w.isGlobal(dir, has)
	if dir.global {
		w.record(&w.globals, dir)
	} else if dir.Name == "opencode" && !w.hints.Exact {
		w.record(&w.loose, dir)
	}
	if w.isProject(dir, has) {
		w.record(&w.projects, dir)
	}
}

// signs say which of OpenCode's own names a folder holds.
type signs struct {
	// config is set for opencode.json(c), and dotFolder for a .opencode that holds a setup.
	config, dotFolder bool
}

func (w *walk) signsIn(dir *folder, children []child) signs {
	if !slices.ContainsFunc(children, func(c child) bool { return strings.Contains(c.name, "opencode") }) {
		return signs{}
	}
	return signs{
		config:    w.tree.holdsAny(dir.Entry, ConfigNames...),
		dotFolder: w.tree.holdsSetup(w.tree.Child(dir.Entry, ".opencode")),
	}
}

func (w *walk) isGlobal(dir *folder, has signs) bool {
	switch {
	case slices.Contains(w.hints.Globals, dir.Path):
		return true
	case w.hints.Exact:
		return false
	case dir.Name == "opencode":
		return has.config || w.isGlobalWithoutConfig(dir)
	case dir.parent != nil:
		return false
	case dir.Name == ".opencode":
		return w.tree.holdsSetup(dir.Entry)
	default:
		holdsContent := has.config && w.tree.holdsAny(dir.Entry, contentFolders...)
		return holdsContent && !has.dotFolder && !w.tree.isProgram(dir.Entry)
	}
}

// isGlobalWithoutConfig judges a folder named opencode, which may also be a skill or a program.
func (w *walk) isGlobalWithoutConfig(dir *folder) bool {
	if dir.home() != nil && w.tree.holdsAny(dir.Entry, "config.json") {
		return true
	}
	return w.tree.holdsSetup(dir.Entry) && !w.tree.holdsAny(dir.Entry, "SKILL.md") && !w.tree.isProgram(dir.Entry)
}

func (w *walk) isLinkedGlobal(dir *folder) bool {
	if slices.Contains(w.hints.Globals, dir.Path) {
		return true
	}
	return !w.hints.Exact && dir.Name == "opencode" && w.tree.holdsSetup(dir.Entry)
}

func (w *walk) isProject(dir *folder, has signs) bool {
	switch {
	case has.dotFolder:
		return true
	case dir.global:
		return false
	case w.hints.Exact && dir.parent == nil && len(w.hints.Globals) < 2:
		return true
	case !has.config || dir.Name == ".opencode":
		return false
	default:
		return w.hints.Exact || !dir.belongsToAnotherProgram()
	}
}

// belongsToAnotherProgram is true where opencode.json is a theme or a template
// that some other tool keeps for OpenCode.
func (f *folder) belongsToAnotherProgram() bool {
	if f.Name == "themes" {
		return true
	}
	for dir := f; dir.parent != nil && !dir.global; dir = dir.parent {
		if dir.parent.Name == ".config" {
			return true
		}
	}
	return false
}

func (t *Tree) holdsAny(dir Entry, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return t.Child(dir, name).Kind.exists() })
}

func (t *Tree) holdsSetup(dir Entry) bool {
	return t.holdsAny(dir, ConfigNames...) || t.holdsAny(dir, contentFolders...) || t.holdsAny(dir, codeFolders...)
}

// sharedSkills returns a folder's skill folders that OpenCode shares with other tools.
func (t *Tree) sharedSkills(dir Entry) []Entry {
	folders := []Entry{t.Find(dir, ".claude/skills"), t.Find(dir, ".agents/skills")}
	return slices.DeleteFunc(folders, func(folder Entry) bool { return folder.Kind != Dir })
}

func (t *Tree) isProgram(dir Entry) bool {
	if t.holdsAny(dir, programFiles...) {
		return true
	}
	// OpenCode itself writes a package.json, for its plugins.
	manifest, err := t.Read(t.Child(dir, "package.json"))
	return err == nil && !strings.Contains(manifest.Text, `"@opencode`)
}
