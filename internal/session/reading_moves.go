package session

import (
	"path/filepath"
	"slices"
	"strings"

	"ocvet/internal/opencode"
	"ocvet/internal/workspace"
)

// followMoves pairs a project whose whole folder has moved with itself, and drops one whose folder is deleted,
// since OpenCode cannot start there any more. A folder that held only a setup is neither: its rules are just gone.
func (c *comparison) followMoves(pairs []pathPair) []pathPair {
	for _, gone := range slices.Clone(pairs) {
		work := c.workThatIsGone(gone.before)
		if work == nil {
			continue
		}
		isItsNewPlace := func(other pathPair) bool {
			isNew := other.after.Role == workspace.Project && c.before.lacks(c.after, other.after.Dir)
			return isNew && other.before.Dir != gone.before.Dir && slices.Equal(c.after.workIn(other.after.Dir), work)
		}
		switch at := slices.IndexFunc(pairs, isItsNewPlace); {
		case at >= 0 && !c.namesOwnFolder(gone.before):
			pairs[at].before = gone.before
		case c.hasNewFolder(c.after.Tree.At(".")): // its code may be in there, without the rules
			continue
		}
		pairs = slices.DeleteFunc(pairs, func(other pathPair) bool { return other == gone })
	}
	return pairs
}

// workThatIsGone returns what a project's folder held beside its setup, if the new side lacks that folder.
func (c *comparison) workThatIsGone(old *workspace.SearchPath) []string {
	if old.Role != workspace.Project || !c.after.lacks(c.before, old.Dir) {
		return nil
	}
	return c.before.workIn(old.Dir)
}

// lacks reports whether there is nothing in the place of another session's folder.
func (s *Session) lacks(other *Session, dir string) bool {
	return s.Tree.At(s.samePlace(other, dir)).Kind == workspace.Missing
}

// workIn returns the names in a folder, but for those of OpenCode's own files.
func (s *Session) workIn(dir string) []string {
	var names []string
	entries, _ := s.Tree.List(s.Tree.At(dir)) // discovery has read it
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name, ".") && !strings.HasPrefix(entry.Name, "opencode") {
			names = append(names, entry.Name)
		}
	}
	return names
}

// namesOwnFolder reports whether a file of a project has the path to it, which V1's rules lose in a move.
func (c *comparison) namesOwnFolder(project *workspace.SearchPath) bool {
	fromRoot, _ := workspace.Relative(c.before.Tree.Root, project.Dir)
	setup := c.before.loader.Load(project, opencode.Choice{Generation: opencode.V1})
	return slices.ContainsFunc(setup.Layers, func(layer *opencode.Layer) bool {
		return strings.Contains(layer.Doc.File.Text, filepath.ToSlash(fromRoot)+"/")
	})
}

// hasNewFolder reports whether the new side has a folder below one that the old side lacks.
func (c *comparison) hasNewFolder(dir workspace.Entry) bool {
	entries, _ := c.after.Tree.List(dir) // discovery has read it
	return slices.ContainsFunc(entries, func(entry workspace.Entry) bool {
		isFolder := entry.Kind == workspace.Dir && entry.Path == entry.Real
		return isFolder && (c.before.lacks(c.after, entry.Path) || c.hasNewFolder(entry))
	})
}
