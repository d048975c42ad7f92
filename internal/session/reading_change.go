package session

import (
	"fmt"
	"path/filepath"
	"slices"

	"ocvet/internal/workspace"
)

// visitChange visits every layout that the old side leaves open, the likeliest first.
func (c *comparison) visitChange() {
	for _, paths := range pairPaths(c.before, c.after) {
		c.visitPaths(paths, Assumption{})
		c.visitWithoutNewGlobals(paths)
		c.visitBesideOldGlobal(paths)
		c.visitMisplaced(paths)
	}
	c.visitGlobalsAsProjects()
	c.visitProjectsAsGlobals()
	c.visitUnseenPackages()
	c.visitNewSource()
	c.visitPlainNames()
	c.visitOldLists()
}

// visitWithoutNewGlobals leaves out the global folders that the change brings. They may be only examples.
func (c *comparison) visitWithoutNewGlobals(paths pathPair) {
	isNew := func(dir workspace.Entry) bool { return !c.wasGlobal(paths, dir) }
	first := slices.IndexFunc(paths.after.Globals, isNew)
	// A folder that has just come to look global is also visited as what it was.
	becameGlobal := paths.after.Role == workspace.Global && paths.before.Role != workspace.Global
	if first < 0 || becameGlobal {
		return
	}
	folder := c.after.nameInSettings(paths.after.Globals[first].Path)
	without := *paths.after
	without.Globals = slices.DeleteFunc(slices.Clone(without.Globals), isNew)
	if len(without.Globals) == 0 {
		without.Homes = nil
	}
	c.visitPaths(pathPair{before: paths.before, after: &without}, Assumption{
		If:  fmt.Sprintf("the new folder %s is not installed as the global one", folder),
		Pin: pinGlobals(folder),
	})
}

// wasGlobal reports whether the old side vouches for a global folder of the new one.
func (c *comparison) wasGlobal(paths pathPair, dir workspace.Entry) bool {
	isAt := func(path string) func(workspace.Entry) bool {
		return func(old workspace.Entry) bool { return old.Path == c.before.samePlace(c.after, path) }
	}
	if slices.ContainsFunc(paths.before.Globals, isAt(dir.Path)) {
		return true
	}
	if slices.Contains(union(c.before.Settings.Globals, nil), c.after.nameInSettings(dir.Path)) {
		return true
	}
	// chezmoi has one source, wherever .chezmoiroot puts it.
	wasFromChezmoi := slices.ContainsFunc(paths.before.Globals, workspace.Entry.FromChezmoi)
	if wasFromChezmoi && dir.FromChezmoi() && !c.after.Tree.InUnnamedSource(dir) && c.hasNoOldSource(paths.before) {
		return true
	}
	// As from .config to dot_config, it may have a new name in the same home folder.
	inSameHome := slices.ContainsFunc(paths.before.Homes, isAt(packageOf(dir)))
	return inSameHome && len(paths.after.Homes) > 0 && !dir.PassedOverByChezmoi()
}

// hasNoOldSource reports whether the old global folder is gone from the new side.
func (c *comparison) hasNoOldSource(old *workspace.SearchPath) bool {
	return c.after.searchPathAt(c.after.samePlace(c.before, old.Dir), workspace.Global) == nil
}

// visitBesideOldGlobal adds a new stow package to the one global folder that there was. Stow would merge them.
func (c *comparison) visitBesideOldGlobal(paths pathPair) {
	old := c.before.discovery.Globals()
	added := paths.after
	if len(old) != 1 || paths.before.Role != workspace.Defaults || len(added.Globals) == 0 {
		return
	}
	kept := c.after.counterpart(c.before, old[0])
	if !added.IsPackageBeside(kept) || c.wasGlobal(paths, added.Globals[0]) {
		return
	}
	merged := *kept
	merged.Globals = slices.Concat(kept.Globals, added.Globals)
	keptName := c.after.nameInSettings(kept.Dir)
	addedName := c.after.nameInSettings(added.Dir)
	c.visitPaths(pathPair{before: old[0], after: &merged}, Assumption{
		If:  fmt.Sprintf("the new folder %s is installed along with %s", addedName, keptName),
		Pin: pinGlobals(keptName, addedName),
	})
}

const (
	inUnnamedSource    = "chezmoi installs from the top folder, and so puts %s where OpenCode does not look"
	misplacedByChezmoi = "nothing links %s into place, as chezmoi puts it where OpenCode does not look"
)

// visitMisplaced leaves out each global folder that stow or chezmoi may now install in another place.
func (c *comparison) visitMisplaced(paths pathPair) {
	areGlobal := paths.before.Role == workspace.Global && paths.after.Role == workspace.Global
	if !areGlobal || len(c.before.Settings.Globals) > 0 {
		return
	}
	moved := func(dir workspace.Entry) bool { return c.mayHaveMoved(paths.before, dir) }
	first := slices.IndexFunc(paths.after.Globals, moved)
	if first < 0 {
		return
	}
	folder := c.after.nameInSettings(paths.after.Globals[first].Path)
	rest := *paths.after
	rest.Globals = slices.DeleteFunc(slices.Clone(rest.Globals), moved)
	if len(rest.Globals) == 0 {
		rest = *c.after.discovery.DefaultPath()
	}
	condition := "the change to .stowrc puts %s where OpenCode does not look"
	switch {
	case c.after.Tree.InUnnamedSource(paths.after.Globals[first]):
		condition = inUnnamedSource
	case paths.after.Globals[first].MisplacedByChezmoi():
		condition = misplacedByChezmoi
	case !c.now.Tree.MarksDiffer(c.was.Tree):
		condition = "stow installs %s under that very name, where OpenCode does not look"
	}
	c.visitPaths(pathPair{before: paths.before, after: &rest}, Assumption{
		If:  fmt.Sprintf(condition, folder),
		Pin: pinGlobals(folder),
	})
}

// mayHaveMoved compares a global folder's placement with that of the old one in its package, or else the first.
func (c *comparison) mayHaveMoved(before *workspace.SearchPath, dir workspace.Entry) bool {
	own := c.before.samePlace(c.after, packageOf(dir))
	at := slices.IndexFunc(before.Globals, func(old workspace.Entry) bool { return packageOf(old) == own })
	old := before.Globals[max(at, 0)]
	lostItsRoot := c.after.Tree.InUnnamedSource(dir) && !c.before.Tree.InUnnamedSource(old)
	leftItsPlace := dir.MisplacedByChezmoi() && old.Path != c.before.samePlace(c.after, dir.Path)
	movedByStow := c.after.Tree.StowPlacementOf(dir.Path).MayMoveFrom(c.before.Tree.StowPlacementOf(old.Path))
	return lostItsRoot || leftItsPlace || movedByStow
}

// packageOf returns the folder that stands for the home folder, for one at .config/opencode.
func packageOf(global workspace.Entry) string { return filepath.Dir(filepath.Dir(global.Path)) }

// visitUnseenPackages visits each changed submodule that may be a stow package, and whose files are not here.
func (c *comparison) visitUnseenPackages() {
	if len(c.before.Settings.Globals) > 0 || c.opener.Global != nil || !c.before.discovery.MayHoldPackages() {
		return
	}
	for _, name := range union(c.before.discovery.UnseenPackages(), c.after.discovery.UnseenPackages()) {
		paths := pathPair{before: c.before.discovery.PackagePath(name), after: c.after.discovery.PackagePath(name)}
		if c.before.Tree.Unseen(paths.before.Dir) != c.after.Tree.Unseen(paths.after.Dir) {
			c.visitPaths(paths, assumePackage(name))
		}
	}
}

func assumePackage(submodule string) Assumption {
	return Assumption{If: "the submodule " + submodule + " is a stow package", Pin: pinAnyGlobal}
}

const pinAnyGlobal = `"global": [FOLDER]`

// visitNewSource compares what chezmoi installs from each side, if a global folder
// has entered or left its source. That folder may itself be unchanged.
func (c *comparison) visitNewSource() {
	was, left := c.before.fromChezmoiUnlike(c.after)
	now, entered := c.after.fromChezmoiUnlike(c.before)
	if left || entered {
		const condition = "chezmoi now installs from another folder of the repository"
		c.visitPaths(pathPair{before: was, after: now}, Assumption{If: condition})
	}
}

// fromChezmoiUnlike returns the global folder that chezmoi installs from this side
// alone, else the defaults. It reports whether the other side has that folder too.
func (s *Session) fromChezmoiUnlike(other *Session) (*workspace.SearchPath, bool) {
	for _, own := range s.discovery.Globals() {
		theirs := other.searchPathAt(other.samePlace(s, own.Dir), workspace.Global)
		if isFromChezmoi(own) && !isFromChezmoi(theirs) {
			return own, theirs != nil
		}
	}
	return s.discovery.DefaultPath(), false
}

func isFromChezmoi(global *workspace.SearchPath) bool {
	return global != nil && global.Globals[0].FromChezmoi()
}

// visitPlainNames takes every name as it stands, if plain projects have come to look like the source of
// stow or chezmoi. Their names and ignore lists could hide what a file does.
func (c *comparison) visitPlainNames() {
	if !c.after.discovery.Decoded() || c.before.discovery.Decoded() || len(c.before.discovery.Globals()) > 0 {
		return
	}
	plain := c.discoverProjects()
	assumption := Assumption{If: "no dotfile manager installs these files, as none did before", Pin: pinAnyGlobal}
	for _, paths := range pairPaths(plain.before, plain.after) {
		if c.before.searchPathAt(paths.before.Dir, workspace.Project) != nil {
			plain.visitPaths(paths, assumption)
		}
	}
}

// visitOldLists visits each setup with the files that only the new side's ignore lists leave out.
func (c *comparison) visitOldLists() {
	if !c.now.Tree.MarksDiffer(c.was.Tree) {
		return
	}
	underOldLists := *c.reader
	underOldLists.now = &Snapshot{Tree: c.now.Tree.WithMarksOf(c.was.Tree), Settings: c.now.Settings}
	old := underOldLists.discover(*c.before.Settings)
	assumption := Assumption{
		If:          "the change to stow's or chezmoi's own files has no effect",
		firstCommit: "that change alone",
	}
	for _, paths := range pairPaths(old.before, old.after) {
		old.visitPaths(paths, assumption)
	}
}
