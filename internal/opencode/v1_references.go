package opencode

import (
	"cmp"
	"path/filepath"
	"strings"

	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// referenceFolders returns the folders of the local references, which V1 opens to every agent.
func (v1) referenceFolders(layers []*Layer, s *Setup) []string {
	var folders []string
	for _, named := range byName(layers, s.localReferences, func(r referenceFolder) string { return r.name }) {
		folders = append(folders, named[len(named)-1].path)
	}
	return folders
}

type referenceFolder struct{ name, path string }

func (s *Setup) localReferences(l *Layer) []referenceFolder {
	var folders []referenceFolder
	for _, reference := range l.keptEntries(cmp.Or(l.Setting("references"), l.Setting("reference"))) {
		name := reference.Name()
		if path := localReference(reference); path != "" && name != "" && !strings.ContainsAny(name, "/ \t`,") {
			folders = append(folders, referenceFolder{name: name, path: s.installedPath(l, path)})
		}
	}
	return folders
}

// localReference returns the path that a reference names, or "" for a git repository.
func localReference(reference *source.Node) string {
	if path := reference.Get("path"); path.IsPlainText() {
		return path.Text
	}
	if reference.IsPlainText() && strings.IndexAny(reference.Text, "./~") == 0 {
		return reference.Text
	}
	return ""
}

// installedPath returns where a path in a config leads once that config is installed.
func (s *Setup) installedPath(l *Layer, path string) string {
	if rest, inHome := strings.CutPrefix(path, "~/"); inHome {
		return filepath.Join(s.SearchPath.Home, rest)
	}
	switch {
	case strings.HasPrefix(path, "/") || filepath.IsAbs(path):
		return path
	case s.Live():
		return filepath.Join(l.Dir.Path, path)
	case s.IsGlobal(l):
		return filepath.Join(s.SearchPath.XDG("XDG_CONFIG_HOME", ".config"), path)
	default:
		inside, _ := workspace.Relative(cmp.Or(s.SearchPath.Worktree, s.Tree().Root), l.Dir.Path) // else its top
		return filepath.Join(repoProject, inside, path)
	}
}
