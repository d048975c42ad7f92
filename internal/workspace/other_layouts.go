package workspace

import (
	"path/filepath"
	"slices"
	"strings"
)

// This file says what else a repository may be than what discovery took it for.

// StartsIfNotInstalled returns the folders where OpenCode would load something else than was
// found, if nobody installed the repository's files. The root is one unless all shows dotfiles.
func (d *Discovery) StartsIfNotInstalled() []string {
	var projects []string
	for _, path := range d.Paths {
		start, isProject := path.Start()
		if isProject && (d.Tree.holdsAny(start, ConfigNames...) || d.Tree.holdsAny(start, ".opencode")) {
			projects = append(projects, path.Dir)
		}
	}
	var starts []string
	if !slices.Contains(projects, d.root.Path) && d.rootMayBeProject(projects) {
		starts = []string{d.root.Path}
	}
	for _, dir := range d.MaybeProjects {
		starts = append(starts, dir.Path)
	}
	if len(d.globals) > 0 || d.Decoded() {
		return append(starts, projects...)
	}
	return starts
}

func (d *Discovery) rootMayBeProject(projects []string) bool {
	if len(d.globals) > 0 {
		return !slices.ContainsFunc(d.usual, d.seemsInUse) || d.holdsProgram() || d.holdsOtherWork()
	}
	if slices.ContainsFunc(d.Paths, func(path *SearchPath) bool { return path.Role == Global }) {
		return true // each is a sample, which nobody installs
	}
	// A folder that only holds other repositories is no project.
	return slices.ContainsFunc(projects, func(dir string) bool { return !d.inNestedRepository(dir) })
}

func (d *Discovery) inNestedRepository(dir string) bool {
	repository := d.Tree.env.Repository(dir)
	return repository != nil && !Holds(repository.Top, d.root.Path)
}

var (
	// sourceFolders are where programs keep their code, if not at the top.
	sourceFolders = []string{
		"api", "app", "apps", "backend", "client", "cmd", "crates", "frontend", "internal", "lib", "packages", "pkg",
		"server", "services", "web",
	}
	// sourceEndings leave out the languages in which dotfiles are written, such as shell and Lua.
	sourceEndings = []string{
		".c", ".cc", ".cpp", ".cs", ".csproj", ".dart", ".ex", ".go", ".html", ".ipynb", ".java", ".js", ".jsx", ".kt",
		".php", ".py", ".rb", ".rs", ".scala", ".sln", ".swift", ".tf", ".ts", ".tsx", ".vue",
	}
)

// holdsProgram reports whether the repository has code to work on. A change can move a config
// to where dotfiles keep theirs, but it cannot well take the code away.
func (d *Discovery) holdsProgram() bool {
	t := d.Tree
	hasCode := func(name string) bool {
		dir := t.Child(d.root, name)
		return t.holdsCode(dir) || t.holdsBelow(dir, 1, t.holdsCode) // as in packages/web/package.json
	}
	return t.holdsCode(d.root) || slices.ContainsFunc(sourceFolders, hasCode)
}

// holdsCode reports whether a program's manifest or a source file lies directly in a folder.
func (t *Tree) holdsCode(dir Entry) bool {
	isCode := func(e Entry) bool { return isSourceFile(e.Name) }
	return dir.Kind == Dir && (t.isProgram(dir) || t.holdsBelow(dir, 1, isCode))
}

// holdsBelow looks for an entry in some levels of folders, of which dir is the first.
func (t *Tree) holdsBelow(dir Entry, levels int, isIt func(Entry) bool) bool {
	if levels == 0 || dir.Kind != Dir {
		return false
	}
	entries, _ := t.List(dir) // the walk reports a folder that cannot be read
	return slices.ContainsFunc(entries, func(e Entry) bool { return isIt(e) || t.holdsBelow(e, levels-1, isIt) })
}

// isSourceFile leaves out the installers and tools' configs that dotfile repositories have too.
func isSourceFile(name string) bool {
	stem, ending, _ := strings.Cut(name, ".")
	isChore := slices.Contains([]string{"", "bootstrap", "install"}, stem) || strings.HasPrefix(ending, "config.")
	return !isChore && slices.Contains(sourceEndings, filepath.Ext(name))
}

// MayHoldPackages reports whether the folders at the root may be stow packages, since nothing shows another use.
func (d *Discovery) MayHoldPackages() bool {
	isNoPackage := func(path *SearchPath) bool { return path.Role != Global || path.stowFolder() != d.root.Real }
	return !slices.ContainsFunc(d.Paths, isNoPackage) && !d.holdsProgram()
}

// UnseenPackages returns the names of the submodules at the root whose files are not here.
func (d *Discovery) UnseenPackages() []string {
	var names []string
	entries, _ := d.Tree.List(d.root) // the walk has read it
	for _, entry := range entries {
		if entry.why == errSubmodule && !strings.HasPrefix(entry.Name, ".") {
			names = append(names, entry.Name)
		}
	}
	return names
}

// PackagePath returns where OpenCode would look if a folder at the root were installed with stow.
func (d *Discovery) PackagePath(name string) *SearchPath {
	home := d.Tree.Child(d.root, name)
	path := d.emptyPath(Global, home.Path)
	path.Globals = []Entry{d.Tree.Find(home, ".config/opencode")}
	return path
}

// IsPackageBeside reports whether a global folder is in a stow package beside another's, or in the other's home.
func (s *SearchPath) IsPackageBeside(other *SearchPath) bool {
	if len(s.Homes) == 0 || len(other.Homes) == 0 {
		return false
	}
	return s.stowFolder() == other.stowFolder() || s.stowFolder() == other.Homes[0].Real
}

// stowFolder returns the folder above the one that mirrors the home folder, or "".
func (s *SearchPath) stowFolder() string {
	if len(s.Homes) == 0 {
		return ""
	}
	return filepath.Dir(s.Homes[0].Real)
}
