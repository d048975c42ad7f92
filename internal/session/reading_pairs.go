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
func (s *Session) counterpart(other *Session, theirs *workspace.SearchPath) *workspace.SearchPath {
	dir := s.samePlace(other, theirs.Dir)
	if own := s.searchPathAt(dir, theirs.Role); own != nil {
		return own
	}
	globals := s.discovery.Globals()
	if len(globals) == 1 && slices.Equal(other.discovery.Globals(), []*workspace.SearchPath{theirs}) {
		return globals[0] // it has moved
	}
	if theirs.Role == workspace.Project || s.searchPathAt(dir, workspace.Project) != nil {
		return s.discovery.PathAt(dir)
	}
	return s.discovery.DefaultPath()
}

// stackedLike keeps a project on the global folder that it has in the other
// session. A second global folder hides which is installed, but changes nothing.
func (s *Session) stackedLike(other *Session, own, theirs *workspace.SearchPath) *workspace.SearchPath {
	if own.Role != workspace.Project || len(own.Globals) > 0 || len(theirs.Globals) == 0 {
		return own
	}
	stacked := *own
	if global := s.searchPathAt(s.samePlace(other, theirs.Globals[0].Real), workspace.Global); global != nil {
		stacked.Globals = global.Globals
		stacked.Homes = global.Homes
	}
	return &stacked
}

func (s *Session) samePlace(other *Session, path string) string {
	relative, inside := workspace.Relative(other.Tree.Root, path)
	if !inside {
		return path
	}
	return filepath.Join(s.Tree.Root, relative)
}

func (s *Session) searchPathAt(dir string, role workspace.Role) *workspace.SearchPath {
	for _, path := range s.discovery.Paths {
		if path.Dir == dir && path.Role == role {
			return path
		}
	}
	return nil
}
