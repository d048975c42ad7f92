package workspace

import (
	"fmt"
	"path/filepath"
	"slices"
	"sync/atomic"
)

// Hints tell discovery what it cannot guess.
type Hints struct {
	// Globals are absolute folders to take as global ones.
	Globals []string
	// Exact is set if there are no others. Every other config is then a project's,
	// and so is the root.
	Exact bool
	// Only, if not nil, is the one global folder, in place of the Globals.
	Only *GlobalFolder
	// Excluded reports whether an absolute path is to be left out. It may be nil.
	Excluded func(path string) bool
}

// Discovery is where the setups of a repository are.
type Discovery struct {
	// Tree is the tree to load them from. It reads names as the hints demand.
	Tree *Tree
	// Paths has one search path for each setup: the global folders, then the projects.
	Paths []*SearchPath
	// Unreadable are folders that could not be searched.
	Unreadable []Entry
	// Submodules are those whose files are not here. Each may hold setups of its own.
	Submodules []Entry
	// MaybeProjects were taken for global folders and may be projects, and MaybeGlobals the other way round.
	MaybeProjects, MaybeGlobals []Entry

	root       Entry
	loose      []Entry
	unsearched []Entry
	globals    []*SearchPath
	// usual are the global folders that stand where people keep one.
	usual []*folder
}

// Discover finds the setups of a repository. The error is for a hinted global
// folder that does not exist, and comes with all else that was found.
func Discover(tree *Tree, hints Hints) (*Discovery, error) {
	d := &Discovery{Tree: new(*tree), root: tree.rootEntry()}
	if hints.Only != nil {
		hints = hints.Only.stackOn(d, hints)
	}
	// Stow's and chezmoi's names mean nothing in a repository that is only a project.
	d.Tree.plainNames = hints.Exact && len(hints.Globals) == 0
	d.Tree.decoded = &atomic.Bool{}
	found := search(d.Tree, d.root, hints)
	d.loose = entriesOf(found.loose)
	d.Unreadable = entriesOf(found.unreadable)
	d.Submodules = entriesOf(found.submodules)
	d.unsearched = d.likelySetups()
	d.settleRoles(found, hints)
	d.usual = slices.DeleteFunc(slices.Clone(found.globals), func(dir *folder) bool { return !dir.isAtUsualPlace() })
	samples := d.findSamples(found)
	d.addGlobals(found, samples)
	d.addProjects(found, samples)
	return d, d.missingGlobal(hints.Globals)
}

func (d *Discovery) addGlobals(found *walk, samples map[string]string) {
	for _, group := range d.groupGlobals(found.globals) {
		path := d.globalPath(group)
		path.Sample = samples[group[0].Path]
		d.Paths = append(d.Paths, path)
		if path.Sample == "" {
			d.globals = append(d.globals, path)
		}
	}
}

func (d *Discovery) addProjects(found *walk, samples map[string]string) {
	for _, dir := range d.projectFolders(found) {
		path := d.PathAt(dir)
		path.Sample = samples[dir]
		path.MayBeGlobal = slices.ContainsFunc(d.MaybeGlobals, func(e Entry) bool { return e.Path == dir })
		d.Paths = append(d.Paths, path)
	}
}

// Globals returns the search paths of the global folders that are no samples.
func (d *Discovery) Globals() []*SearchPath { return d.globals }

// TakeSamplesAsReal is for when the user has named the files to check.
func (d *Discovery) TakeSamplesAsReal() {
	for _, path := range d.Paths {
		path.Sample = ""
	}
}

// RootIsInHome reports whether the root is the .config or the .config/opencode of a home folder above it.
func (d *Discovery) RootIsInHome() bool {
	outer := installedName(Entry{}, child{name: filepath.Base(filepath.Dir(d.root.Path)), kind: Dir})
	return d.root.Name == ".config" || d.root.Name == "opencode" && outer.name == ".config"
}

// Decoded reports whether a dotfile manager's names or ignore lists have changed what was read.
func (d *Discovery) Decoded() bool { return d.Tree.decoded.Load() }

func entriesOf(folders []*folder) []Entry {
	var entries []Entry
	for _, dir := range folders {
		entries = append(entries, dir.Entry)
	}
	return entries
}

// rootEntry reads the root's own name, and whether it lies in a chezmoi source.
func (t *Tree) rootEntry() Entry {
	var at Entry
	for _, dir := range ancestors(t.Root) {
		as := installedName(at, child{name: filepath.Base(dir), kind: Dir})
		at = Entry{Name: as.name, Path: dir, Real: dir, Kind: Dir, origin: originOf(at, as)}
	}
	return at
}

func (d *Discovery) missingGlobal(globals []string) error {
	for _, dir := range globals {
		if _, kind := d.Tree.resolve(d.Tree.Root, dir); kind != Dir && Holds(d.Tree.Root, dir) {
			return fmt.Errorf("the global folder %s does not exist", dir)
		}
	}
	return nil
}

// projectFolders returns the folders that OpenCode is taken to start in.
func (d *Discovery) projectFolders(found *walk) []string {
	var dirs []string
	for _, dir := range found.projects {
		// A folder that a link made global is no project as well.
		linked := slices.ContainsFunc(found.globals, func(global *folder) bool {
			return global != dir && global.Real == dir.Real
		})
		if !linked {
			dirs = append(dirs, dir.Path)
		}
	}
	if !slices.Contains(dirs, d.root.Path) && d.rootHasSkillsOfItsOwn() {
		return slices.Insert(dirs, 0, d.root.Path)
	}
	return dirs
}

// rootHasSkillsOfItsOwn reports whether the root holds shared skills that are not for the home folder.
func (d *Discovery) rootHasSkillsOfItsOwn() bool {
	forHome := map[string]bool{}
	for _, global := range d.globals {
		for _, home := range global.Homes {
			if home.Real == d.root.Real && home.origin.target == "" {
				return false
			}
			for _, dir := range d.Tree.sharedSkills(home) {
				forHome[dir.Real] = true
			}
		}
	}
	return slices.ContainsFunc(d.Tree.sharedSkills(d.root), func(dir Entry) bool { return !forHome[dir.Real] })
}

// PathAt returns where OpenCode, started in a folder of the repository, would
// look: the outer project folders, on the global folder if there is just one.
func (d *Discovery) PathAt(dir string) *SearchPath {
	path := d.emptyPath(Project, dir)
	if len(d.globals) == 1 {
		path.Globals = d.globals[0].Globals
		path.Homes = d.globals[0].Homes
	}
	// V1 takes paths from git's top, which may lie above the root or below it. It knows of no bare repository.
	if repository := d.Tree.env.Repository(dir); repository != nil && !repository.Bare() {
		path.Worktree = repository.Top
	}
	path.Projects = d.Tree.foldersDownTo(dir)
	return path
}

// DefaultPath is that of OpenCode with no files at all.
func (d *Discovery) DefaultPath() *SearchPath { return d.emptyPath(Defaults, d.root.Path) }

func (d *Discovery) emptyPath(role Role, dir string) *SearchPath {
	return &SearchPath{
		Role: role, Dir: dir, Home: RepoHome, Worktree: d.root.Path, Loose: d.loose, Unsearched: d.unsearched,
	}
}
