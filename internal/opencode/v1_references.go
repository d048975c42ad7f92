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
	places := map[string]int{}
	for _, layer := range layers {
		for _, reference := range layer.keptEntries(cmp.Or(layer.Setting("references"), layer.Setting("reference"))) {
			name := reference.Name()
			path := localReference(reference)
			if path == "" || name == "" || strings.ContainsAny(name, "/ \t`,") {
				continue
			}
			if _, known := places[name]; !known {
				places[name] = len(folders)
				folders = append(folders, "")
			}
			folders[places[name]] = s.installedPath(layer, path)
		}
	}
	return folders
}

// localReference returns the path that a reference names, or "" for a git repository.
func localReference(reference *source.Node) string {
	if path := reference.Get("path"); isPlainText(path) {
		return path.Text
	}
	if isPlainText(reference) && strings.IndexAny(reference.Text, "./~") == 0 {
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
