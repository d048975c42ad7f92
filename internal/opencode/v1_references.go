package opencode

import (
	"cmp"
	"net/url"
	"path/filepath"
	"strings"

	"ocvet/internal/lazy"
	"ocvet/internal/source"
	"ocvet/internal/words"
	"ocvet/internal/workspace"
)

// referenceFolders returns the folders of the references, which V1 opens to every agent.
func (v1) referenceFolders(layers []*Layer, s *Setup) []string {
	var folders []string
	for _, named := range byName(layers, s.references, func(r referenceFolder) string { return r.name }) {
		if path := named[len(named)-1].path; path != "" {
			folders = append(folders, path)
		}
	}
	return folders
}

// referenceFolder has no path if V1 finds none, or it cannot be seen.
type referenceFolder struct{ name, path string }

func (s *Setup) references(l *Layer) []referenceFolder {
	var folders []referenceFolder
	for _, reference := range l.keptEntries(cmp.Or(l.Setting("references"), l.Setting("reference"))) {
		if name := reference.Name(); name != "" && !strings.ContainsAny(name, "/ \t`,") {
			folders = append(folders, referenceFolder{name: name, path: s.referencePath(l, reference)})
		}
	}
	return folders
}

func (s *Setup) referencePath(l *Layer, reference *source.Node) string {
	target := cmp.Or(reference.Get("path"), reference.Get("repository"), reference)
	switch {
	case !target.IsPlainText():
		return ""
	case reference.Get("path") != nil || target == reference && words.HasAnyPrefix(target.Text, ".", "/", "~"):
		return s.installedPath(l, target.Text)
	}
	clone := cloneFolder(target.Text)
	if clone == "" {
		return ""
	}
	if branch := reference.Get("branch").Written(); branch != "" {
		clone += "@" + url.QueryEscape(branch)
	}
	return filepath.Join(s.SearchPath.XDG("XDG_DATA_HOME", ".local/share"), "repos", clone)
}

var (
	// remoteWithHost is a URL, an address as scp has it, or a path that starts with a host.
	remoteWithHost = lazy.Regexp(`^(?:[\w+]+://)?(?:[^@/]+@)?([^/:@]*[.][^/:@]*|localhost)[:/](.+)$`)
	remoteOnGitHub = lazy.Regexp(`^(?:github:)?([^/:]+/[^/:]+)$`)
)

// cloneFolder returns HOST/PATH for a git repository, or "" if V1 takes the text for none.
func cloneFolder(remote string) string {
	remote, _, _ = strings.Cut(strings.TrimSpace(remote), "#")
	remote = strings.TrimSuffix(strings.TrimRight(remote, "/"), ".git")
	if strings.Contains(remote, "..") {
		return ""
	}
	if parts := remoteWithHost().FindStringSubmatch(remote); parts != nil {
		return strings.ToLower(parts[1]) + "/" + parts[2]
	}
	if parts := remoteOnGitHub().FindStringSubmatch(remote); parts != nil {
		return "github.com/" + parts[1]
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
