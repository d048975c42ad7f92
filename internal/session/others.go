package session

import (
	"slices"
	"sync"

	"ocvet/internal/history"
	"ocvet/internal/opencode"
	"ocvet/internal/workspace"
)

// A global rule reaches every project. These are the ones that the guard can know of.

// withUsedProjects tells a live search path of the folders that OpenCode has been started in.
func (s *Session) withUsedProjects(path *workspace.SearchPath) *workspace.SearchPath {
	path.Others = sync.OnceValue(func() []*workspace.SearchPath {
		// Without the database there is none to know, and an edit's warning says what it can override.
		folders, _ := history.Locate(path).Folders()
		var others []*workspace.SearchPath
		for _, folder := range folders {
			others = append(others, path.StartedIn(folder))
		}
		return s.withOwnRules(others)
	})
	return path
}

// withSiblings tells a search path of the repository's other setups.
func (s *Session) withSiblings(path *workspace.SearchPath) *workspace.SearchPath {
	path.Others = sync.OnceValue(func() []*workspace.SearchPath {
		isSample := func(other *workspace.SearchPath) bool { return other.Sample != "" }
		return s.withOwnRules(slices.DeleteFunc(slices.Clone(s.discovery.Paths), isSample))
	})
	return path
}

// withOwnRules keeps the search paths that find rules outside the global folder.
func (s *Session) withOwnRules(paths []*workspace.SearchPath) []*workspace.SearchPath {
	return slices.DeleteFunc(paths, func(path *workspace.SearchPath) bool {
		setup := s.load(path)
		hasOwnRules := func(layer *opencode.Layer) bool { return len(layer.Rules) > 0 && !setup.IsGlobal(layer) }
		return !slices.ContainsFunc(setup.Layers, hasOwnRules)
	})
}
