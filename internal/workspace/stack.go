package workspace

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Workers is how many files to read at once.
func Workers() int { return min(runtime.GOMAXPROCS(0), 8) }

// finish turns the folders that the walk found into sites.
func (w *walk) finish() *Discovery {
	byPath := func(a, b *folder) int { return strings.Compare(a.Path, b.Path) }
	slices.SortFunc(w.found, byPath)
	slices.SortFunc(w.projects, byPath)
	slices.SortFunc(w.loose, func(a, b Entry) int { return strings.Compare(a.Path, b.Path) })
	w.groupGlobals()
	// A folder that a link made global is no project as well.
	w.projects = slices.DeleteFunc(w.projects, func(dir *folder) bool {
		return slices.ContainsFunc(w.found, func(g *folder) bool { return g != dir && g.Real == dir.Real })
	})
	rootIsHome := false
	for _, group := range w.globals {
		site := w.globalSite(group)
		rootIsHome = rootIsHome || slices.ContainsFunc(site.Homes, func(home Entry) bool { return home.Real == w.root.Real })
		w.Sites = append(w.Sites, site)
	}
	if !rootIsHome && (len(w.projects) == 0 || w.projects[0].parent != nil) && w.holdsSharedSkills(w.root) {
		w.projects = slices.Insert(w.projects, 0, &folder{Entry: w.root})
	}
	for _, dir := range w.projects {
		w.Sites = append(w.Sites, w.SiteAt(dir.Path))
	}
	return w.Discovery
}

func (l *Discovery) holdsSharedSkills(dir Entry) bool {
	return l.tree.Find(dir, ".claude/skills").Kind == Dir || l.tree.Find(dir, ".agents/skills").Kind == Dir
}

// home returns the folder that mirrors the home folder, for one at .config/opencode.
func (f *folder) home() *folder {
	if f.parent != nil && f.parent.Name == ".config" {
		return f.parent.parent
	}
	return nil
}

// stowFolder returns the folder of packages that a global folder may be in.
func (f *folder) stowFolder() *folder {
	if home := f.home(); home != nil && f.chezmoi == "" {
		return home.parent
	}
	return nil
}

// groupGlobals merges each stow package that only adds agents or skills into
// the packages beside it that have a config.
func (w *walk) groupGlobals() {
	var configured, additions []*folder
	for _, dir := range w.found {
		twin := slices.IndexFunc(w.found, func(other *folder) bool { return other.Real == dir.Real && other.home() != nil })
		switch {
		case twin >= 0 && w.found[twin] != dir:
		case dir.stowFolder() != nil && !w.holdsAny(dir.Entry, ConfigNames):
			additions = append(additions, dir)
		default:
			configured = append(configured, dir)
		}
	}
	for _, dir := range configured {
		w.globals = append(w.globals, []*folder{dir})
	}
	for _, dir := range additions {
		merged := false
		for i, group := range w.globals {
			if group[0].stowFolder() == dir.stowFolder() {
				w.globals[i], merged = append(group, dir), true
			}
		}
		if !merged {
			w.globals = append(w.globals, []*folder{dir})
		}
	}
}

func (l *Discovery) emptySite(role Role, dir string) *SearchPath {
	return &SearchPath{Role: role, Dir: dir, Home: RepoHome, Worktree: l.root.Path, Loose: l.loose}
}

func (l *Discovery) globalSite(group []*folder) *SearchPath {
	site := l.emptySite(Global, group[0].Real)
	for _, dir := range group {
		site.Globals = append(site.Globals, dir.Entry)
	}
	if home := group[0].home(); home != nil {
		site.Homes = []Entry{home.Entry}
	}
	if stow := group[0].stowFolder(); stow != nil {
		packages, _ := l.tree.List(stow.Entry) // the walk has read it
		for _, other := range packages {
			if other.Kind == Dir && other.Real != site.Homes[0].Real && l.holdsSharedSkills(other) &&
				!l.holdsAny(other, ConfigNames) && !l.holdsAny(l.tree.Find(other, ".config/opencode"), ConfigNames) {
				site.Homes = append(site.Homes, other)
			}
		}
	}
	return site
}

// SiteAt returns what OpenCode started in a folder of the repository would
// load: the outer project folders, on the global folder if there is just one.
func (l *Discovery) SiteAt(dir string) *SearchPath {
	site := l.emptySite(Project, dir)
	if len(l.globals) == 1 {
		global := l.globalSite(l.globals[0])
		site.Globals, site.Homes = global.Globals, global.Homes
	}
	at := l.root
	site.Projects = []Entry{at}
	if rel, _ := Relative(l.root.Path, dir); rel != "." {
		for name := range strings.SplitSeq(rel, string(filepath.Separator)) {
			_, kind := l.tree.resolve(at.Real, name, new(int))
			at = l.tree.enter(at, child{name, kind}, 0)
			site.Projects = append(site.Projects, at)
		}
	}
	return site
}

// DefaultSite is OpenCode with no files at all.
func (l *Discovery) DefaultSite() *SearchPath { return l.emptySite(Defaults, l.root.Path) }
