package session

import (
	"path/filepath"
	"slices"

	"ocvet/internal/workspace"
)

// pathPair is where one start of OpenCode looks, before and after a change.
type pathPair struct{ before, after *workspace.SearchPath }

// pairPaths matches the search paths of two sessions by folder.
func pairPaths(before, after *Session) []pathPair {
	var pairs []pathPair
	paired := map[*workspace.SearchPath]bool{}
	add := func(was, now *workspace.SearchPath) {
		paired[was] = true
		pairs = append(pairs, pathPair{
			before: before.stackedLike(after, was, now),
			after:  after.stackedLike(before, now, was),
		})
	}
	for _, now := range after.discovery.Paths {
		add(before.counterpart(after, now), now)
	}
	for _, was := range before.discovery.Paths {
		if !paired[was] {
			add(was, after.counterpart(before, was))
		}
	}
	return pairs
}

// counterpart returns what OpenCode would load in the place of another session's search path.
func (v *Session) counterpart(other *Session, theirs *workspace.SearchPath) *workspace.SearchPath {
	dir := v.samePlace(other, theirs.Dir)
	if own := v.searchPathAt(dir, theirs.Role); own != nil {
		return own
	}
	if own := v.globals(); theirs.Role == workspace.Global && len(own) == 1 && len(other.globals()) == 1 {
		return own[0] // it has moved
	}
	if theirs.Role == workspace.Project || v.searchPathAt(dir, workspace.Project) != nil {
		return v.discovery.PathAt(dir)
	}
	return v.discovery.DefaultPath()
}

// stackedLike keeps a project on the global folder that it has in the other
// session. A second global folder hides which is installed, but changes nothing.
func (v *Session) stackedLike(other *Session, own, theirs *workspace.SearchPath) *workspace.SearchPath {
	if own.Role != workspace.Project || len(own.Globals) > 0 || len(theirs.Globals) == 0 {
		return own
	}
	stacked := *own
	if global := v.searchPathAt(v.samePlace(other, theirs.Globals[0].Real), workspace.Global); global != nil {
		stacked.Globals = global.Globals
		stacked.Homes = global.Homes
	}
	return &stacked
}

func (v *Session) samePlace(other *Session, path string) string {
	relative, inside := workspace.Relative(other.Tree.Root, path)
	if !inside {
		return path
	}
	return filepath.Join(v.Tree.Root, relative)
}

func (v *Session) searchPathAt(dir string, role workspace.Role) *workspace.SearchPath {
	for _, path := range v.discovery.Paths {
		if path.Dir == dir && path.Role == role {
			return path
		}
	}
	return nil
}

func (v *Session) globals() []*workspace.SearchPath {
	isOther := func(path *workspace.SearchPath) bool { return path.Role != workspace.Global }
	return slices.DeleteFunc(slices.Clone(v.discovery.Paths), isOther)
}

// withoutNewGlobals returns the new search path as it is if the global folders that
// the change brings are not installed, and the first of those. They only look
// global, and may be examples.
func (c *comparison) withoutNewGlobals(paths pathPair) (*workspace.SearchPath, *workspace.Entry) {
	isNew := func(dir workspace.Entry) bool { return !c.wasGlobal(paths, dir) }
	first := slices.IndexFunc(paths.after.Globals, isNew)
	if first < 0 || paths.before.Role == workspace.Defaults {
		return nil, nil
	}
	without := *paths.after
	without.Globals = slices.DeleteFunc(slices.Clone(without.Globals), isNew)
	if len(without.Globals) == 0 {
		without.Homes = nil
	}
	return &without, &paths.after.Globals[first]
}

// wasGlobal reports whether the old side vouches for a global folder of the new one.
func (c *comparison) wasGlobal(paths pathPair, dir workspace.Entry) bool {
	isAt := func(path string) func(workspace.Entry) bool {
		return func(old workspace.Entry) bool { return old.Path == c.before.samePlace(c.after, path) }
	}
	if slices.ContainsFunc(paths.before.Globals, isAt(dir.Path)) {
		return true
	}
	for _, named := range c.before.Settings.Globals {
		if filepath.Join(c.after.Settings.Dir, named) == dir.Path {
			return true
		}
	}
	// As from .config to dot_config, it may have a new name in the same home folder.
	return slices.ContainsFunc(paths.before.Homes, isAt(filepath.Dir(filepath.Dir(dir.Path)))) &&
		len(paths.after.Homes) > 0
}
