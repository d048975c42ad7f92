package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// RepoHome stands for the home folder in the repo view, where it is not known.
// It is absolute, and has no letters for a pattern to match by chance.
const RepoHome = "/~"

// Role says what a folder was taken for.
type Role string

// The roles.
const (
	Global   Role = "global"
	Project  Role = "project"
	Machine  Role = "live"
	Defaults Role = "defaults"
)

// SearchPath is where one start of OpenCode looks for its files.
type SearchPath struct {
	Role Role
	// Dir is the global folder, or the folder that OpenCode starts in.
	Dir string
	// Globals make up the global folder; stow can merge several into one.
	Globals []Entry
	// Homes make up the home folder.
	Homes []Entry
	// Projects are the folders from the top down to where OpenCode starts.
	Projects []Entry
	// Loose are other folders of OpenCode's in the repository, such as its data.
	Loose []Entry
	// Home is what ~ expands to.
	Home string
	// Worktree is the git root, or "" outside git.
	Worktree string
	// System is the administrator's folder.
	System Entry
	// Env reads the environment. It is nil in the repo view.
	Env func(name string) string
}

// Getenv returns a variable, which is never set in the repo view.
func (s *SearchPath) Getenv(name string) string {
	if s.Env == nil {
		return ""
	}
	return s.Env(name)
}

// Start returns the folder that OpenCode starts in, if that is known.
func (s *SearchPath) Start() (Entry, bool) {
	if len(s.Projects) == 0 {
		return Entry{}, false
	}
	return s.Projects[len(s.Projects)-1], true
}

// XDG returns OpenCode's folder under an XDG variable or its default in the home folder.
func (s *SearchPath) XDG(variable, fallback string) string {
	if dir := s.Getenv(variable); dir != "" {
		return filepath.Join(dir, "opencode")
	}
	return filepath.Join(s.Home, fallback, "opencode")
}

// OpenMachine returns the live view of OpenCode started in an absolute folder.
func OpenMachine(start string, env func(string) string) (*Tree, *SearchPath, error) {
	homeVariable, system := "HOME", "/etc/opencode"
	switch runtime.GOOS {
	case "windows":
		homeVariable, system = "USERPROFILE", filepath.Join(env("ProgramData"), "opencode")
	case "darwin":
		system = "/Library/Application Support/opencode"
	}
	if env(homeVariable) == "" {
		return nil, nil, fmt.Errorf("$%s is not set, so OpenCode's folders cannot be found", homeVariable)
	}
	site := &SearchPath{Role: Machine, Dir: start, Home: filepath.Clean(env(homeVariable)), Worktree: GitRoot(start), System: At(system), Env: env}
	site.Homes = []Entry{At(site.Home)}
	site.Globals = []Entry{At(site.XDG("XDG_CONFIG_HOME", ".config"))}
	for _, dir := range ancestors(start) {
		site.Projects = append(site.Projects, At(dir))
	}
	return newTree(disk{}, ""), site, nil
}

// OpenFolder returns the repo view of a folder.
func OpenFolder(dir string) (*Tree, error) {
	root, err := RealPath(dir)
	if err != nil {
		return nil, err
	}
	if _, err := os.ReadDir(root); err != nil {
		return nil, fmt.Errorf("%s: %w", dir, Cause(err))
	}
	tree := newTree(disk{}, root)
	tree.marked, err = markedUnder(root)
	return tree, err
}

// RealPath returns the absolute path, past any link, of something that exists.
func RealPath(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, Cause(err))
	}
	if filepath.IsAbs(resolved) {
		return resolved, nil
	}
	cwd, err := WorkingFolder()
	return filepath.Join(cwd, resolved), err
}

// FolderFor returns the folder to read for a real path. For a file, that is its
// git repository or, outside git, the least that holds its setup.
func FolderFor(resolved string) string {
	if At(resolved).Kind == Dir {
		return resolved
	}
	dir := filepath.Dir(resolved)
	if top := GitRoot(dir); top != "" {
		return top
	}
	for folder := dir; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		switch installedName(Entry{chezmoi: folder}, child{filepath.Base(folder), Dir}).name {
		case "opencode":
			return folder
		case ".opencode", ".claude", ".agents":
			return filepath.Dir(folder)
		}
		for _, name := range ConfigNames {
			if _, kind := statDisk(join(folder, name)); kind != Missing {
				return folder
			}
		}
	}
	return dir
}
