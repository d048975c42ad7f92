package opencode

import (
	"cmp"
	"path/filepath"
	"strings"

	"ocvet/internal/policy"
	"ocvet/internal/workspace"
)

// repoProject stands for the repository, wherever it is checked out.
var repoProject = filepath.Join(workspace.RepoHome, "project")

// Folders returns the project's top, which is "" outside git, and the folder that OpenCode starts in.
func (s *Setup) Folders() (top, start string) {
	if s.Live() {
		return s.SearchPath.Worktree, s.SearchPath.Dir
	}
	if path, inside := s.inRepoProject(s.SearchPath.Dir); inside {
		return repoProject, path
	}
	return repoProject, repoProject
}

// inRepoProject moves a real path in the checked repository to the folder that stands for it.
func (s *Setup) inRepoProject(path string) (string, bool) {
	if s.Live() || s.SearchPath.Role != workspace.Project || s.SearchPath.Worktree == "" {
		return "", false
	}
	if !workspace.Holds(s.SearchPath.Worktree, path) {
		return "", false
	}
	return filepath.Join(repoProject, relativeTo(s.SearchPath.Worktree, path)), true
}

// FromGitRoot returns the path to a folder below the git root, with slashes. It is "" for any other.
func (s *Setup) FromGitRoot(dir string) string {
	top := s.SearchPath.Worktree
	if top == "" || dir == top || !workspace.Holds(top, dir) {
		return ""
	}
	return relativeTo(top, dir)
}

// Absolute returns the full path for one that a person typed, with ~ as the home folder.
func (s *Setup) Absolute(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return filepath.Join(s.SearchPath.Home, path[1:])
	}
	return s.resolve(path)
}

// resolve returns the full path for one in which ~ is only a name.
func (s *Setup) resolve(path string) string {
	// On Windows, the folders that stand for the home and the repository have no drive.
	if !filepath.IsAbs(path) && !strings.HasPrefix(filepath.ToSlash(path), "/") {
		_, start := s.Folders()
		return filepath.Join(start, path)
	}
	path = filepath.Clean(path)
	if moved, inside := s.inRepoProject(path); inside {
		return moved
	}
	return path
}

// InProject reports whether a full path needs no leave from external_directory.
func (s *Setup) InProject(path string) bool {
	top, start := s.Folders()
	return workspace.Holds(cmp.Or(top, start), path)
}

// OutsideRequests returns the request, if there is one, that a tool makes before it works on a path.
func (s *Setup) OutsideRequests(typed string) []policy.Request {
	return s.outside(s.Generation.openedPath(s, typed), kindOf(typed))
}

// pathKind says how sure it is that a path is a folder.
type pathKind uint8

const (
	likelyFile pathKind = iota
	likelyFolder
	// surelyFolder is a path that OpenCode takes for a folder without looking.
	surelyFolder
)

// kindOf goes by how a path is written.
func kindOf(typed string) pathKind {
	if strings.HasSuffix(typed, "/") || filepath.Base(typed) == ".." {
		return likelyFolder
	}
	return likelyFile
}

// outside returns the request for the folder of a full path, if it lies outside the project.
func (s *Setup) outside(path string, kind pathKind) []policy.Request {
	switch {
	case s.InProject(path):
		return nil
	case s.isFolder(path, kind):
		return []policy.Request{folderRequest(path)}
	default:
		return []policy.Request{folderRequest(filepath.Dir(path))}
	}
}

// isFolder looks at the path in the live view, and else goes by what is likely.
func (s *Setup) isFolder(path string, kind pathKind) bool {
	if s.Live() && kind != surelyFolder {
		if found := workspace.At(path).Kind; found != workspace.Missing {
			return found == workspace.Dir
		}
	}
	return kind != likelyFile || path == filepath.Clean(s.SearchPath.Home)
}

func folderRequest(folder string) policy.Request {
	resource := strings.TrimSuffix(strings.TrimSuffix(filepath.ToSlash(folder), "/*"), "/")
	return policy.Request{Action: OutsideAction, Resource: resource + "/*"}
}

// relativeTo returns a path from a folder, or in full if they are on different drives.
func relativeTo(folder, path string) string {
	relative, err := filepath.Rel(folder, path)
	if err != nil {
		return filepath.ToSlash(path)
	}
	return filepath.ToSlash(relative)
}

// ShellName returns the shortest name that the shell knows a full path by.
func (s *Setup) ShellName(path string) string {
	if s.InProject(path) {
		_, start := s.Folders()
		return relativeTo(start, path)
	}
	if relative, inHome := workspace.Relative(s.SearchPath.Home, path); inHome {
		return "~/" + filepath.ToSlash(relative)
	}
	return filepath.ToSlash(path)
}
