package workspace

import "slices"

// globalGroup is folders that are installed as one global folder. The first has the config, if any has.
type globalGroup []*folder

// stowFolder returns the folder of stow packages that a global folder may be in, or nil.
func (f *folder) stowFolder() *folder {
	if home := f.home(); home != nil && !f.inChezmoiSource() {
		return home.parent
	}
	return nil
}

// groupGlobals merges each stow package that only adds agents or skills into
// the packages beside it that have a config.
func (d *Discovery) groupGlobals(globals []*folder) []globalGroup {
	var groups []globalGroup
	var additions []*folder
	for _, dir := range globals {
		switch {
		case isInstalledElsewhere(dir, globals):
			continue
		case dir.stowFolder() != nil && !d.Tree.holdsAny(dir.Entry, ConfigNames...):
			additions = append(additions, dir)
		default:
			groups = append(groups, globalGroup{dir})
		}
	}
	for _, dir := range additions {
		groups = addToStowFolder(groups, dir)
	}
	return groups
}

// isInstalledElsewhere reports whether a link puts a folder at a .config/opencode, which then stands for it.
func isInstalledElsewhere(dir *folder, globals []*folder) bool {
	at := slices.IndexFunc(globals, func(other *folder) bool { return other.Real == dir.Real && other.home() != nil })
	return at >= 0 && globals[at] != dir
}

// addToStowFolder adds a folder to each group of its stow folder, or else starts a group.
func addToStowFolder(groups []globalGroup, dir *folder) []globalGroup {
	added := false
	for i, group := range groups {
		if group[0].stowFolder() == dir.stowFolder() {
			groups[i] = append(group, dir)
			added = true
		}
	}
	if added {
		return groups
	}
	return append(groups, globalGroup{dir})
}

func (d *Discovery) globalPath(group globalGroup) *SearchPath {
	path := d.emptyPath(Global, group[0].Real)
	path.Globals = entriesOf(group)
	path.Homes = d.homesOf(group[0])
	return path
}

// homesOf returns the folders that are installed into the home folder along with a global folder.
func (d *Discovery) homesOf(global *folder) []Entry {
	home := global.home()
	if home == nil {
		return nil
	}
	if global.origin.target != "" {
		return []Entry{chezmoiHome(home.Entry)}
	}
	homes := []Entry{d.Tree.stowHome(home.Entry)}
	if global.stowFolder() == nil {
		return homes
	}
	packages, _ := d.Tree.List(global.stowFolder().Entry) // the walk has read it
	for _, other := range packages {
		if other.Kind == Dir && other.Real != home.Real && d.holdsOnlySharedSkills(other) {
			homes = append(homes, d.Tree.stowHome(other))
		}
	}
	return homes
}

// holdsOnlySharedSkills reports whether a stow package has skills, and is neither a project nor another setup.
func (d *Discovery) holdsOnlySharedSkills(dir Entry) bool {
	return len(d.Tree.sharedSkills(dir)) > 0 &&
		!d.Tree.holdsAny(dir, ConfigNames...) &&
		!d.Tree.holdsAny(d.Tree.Find(dir, ".config/opencode"), ConfigNames...)
}

// isAtUsualPlace reports whether a global folder stands where dotfile repositories keep theirs.
func (f *folder) isAtUsualPlace() bool {
	depth := 0
	for dir := f; dir.parent != nil; dir = dir.parent {
		depth++
	}
	switch {
	case f.PassedOverByChezmoi():
		return false
	case depth <= 1:
		return f.Name == "opencode" || f.Name == ".opencode"
	case f.home() != nil:
		return depth <= 3 || f.origin.target != "" // at the top, in a stow package, or in a chezmoi source
	default:
		return depth == 2 && f.parent.Name == "config"
	}
}
