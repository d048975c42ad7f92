package session

import (
	"path/filepath"
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/settings"
	"ocvet/internal/workspace"
)

// The generation and the layout of a repository are guessed from its files, and a change can alter those.
// So diff and policies judge every reading that the old side leaves open, and with no old side every one
// that the files do.

// Pair is one setup before and after a change, in one reading.
type Pair struct {
	// Before is nil if there is no old side.
	Before, After *opencode.Setup
	Assumption    Assumption
}

// reader goes through the readings of a change.
type reader struct {
	opener Opener
	// was is nil if there is no old side.
	was, now *Snapshot
	// host is the generation that a policy pins, or nil.
	host *opencode.Generation
	// skipsUnchanged is set if skills that are the same on both sides may be left out.
	skipsUnchanged bool
	visit          func(Pair)
}

// comparison is the sides of a change, with their setups found under the same settings.
type comparison struct {
	*reader
	// before is nil if there is no old side.
	before, after *Session
	// missingGlobal is set if the settings name a global folder that the new side lacks.
	missingGlobal bool
	loader        *pairLoader
}

// discover finds the setups of both sides.
func (r *reader) discover(chosen settings.Settings) *comparison {
	c := &comparison{reader: r}
	if r.was != nil {
		c.before, _ = r.opener.discover(r.was.Tree, new(chosen)) // a global folder may be new
		// What was a global folder stays one, whatever it looks like now.
		chosen.Globals = union(chosen.Globals, c.before.globalFolders())
		if r.now.Tree.Root != r.was.Tree.Root {
			chosen.Dir = r.now.Settings.Dir
		}
	}
	after, err := r.opener.discover(r.now.Tree, &chosen)
	c.after = after
	c.missingGlobal = err != nil
	c.loader = c.newPairLoader()
	return c
}

// visitPaths visits two search paths as each generation that may read them.
func (c *comparison) visitPaths(paths pathPair, assumption Assumption) {
	open := c.generationsOf(paths)
	for i := 0; i < len(open); i++ {
		pair := c.loader.load(paths, open[i])
		pair.Assumption = assumption
		if len(open) == 1 && opensMoreOnV2(pair.After) {
			open = append(open, bothAs(otherThan(open[0].after)))
		}
		if i > 0 {
			if !pair.starts() {
				continue // nobody runs that generation on these files
			}
			pair.Assumption = assumption.and(assumeGeneration(pair.After.Generation))
		}
		c.visit(pair)
	}
}

func (p Pair) starts() bool {
	return p.After.Fatal() == nil && (p.Before == nil || p.Before.Fatal() == nil)
}

func (c *comparison) generationsOf(paths pathPair) []generationPair {
	if pinned := c.opener.choose(c.host); pinned.Generation != nil {
		return []generationPair{bothAs(pinned)}
	}
	if c.before == nil {
		return openGenerations(generationClues{silent: true}, cluesIn(c.after.loader, paths.after))
	}
	was := cluesIn(c.before.loader, paths.before, c.was)
	now := cluesIn(c.after.loader, paths.after, c.now, c.was)
	return openGenerations(was, now)
}

// globalFolders returns the global folders as settings would name them.
func (s *Session) globalFolders() []string {
	var dirs []string
	for _, path := range s.discovery.Globals() {
		for _, global := range path.Globals {
			if workspace.Holds(s.Settings.Dir, global.Path) {
				dirs = append(dirs, s.nameInSettings(global.Path))
			}
		}
	}
	return dirs
}

// nameInSettings returns a folder as settings would name it.
func (s *Session) nameInSettings(dir string) string {
	relative, _ := workspace.Relative(s.Settings.Dir, dir)
	return filepath.ToSlash(relative)
}

// union returns the folders of both lists, sorted and each once.
func union(a, b []string) []string {
	dirs := slices.Concat(a, b)
	for i, dir := range dirs {
		dirs[i] = filepath.ToSlash(filepath.Clean(dir))
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}
