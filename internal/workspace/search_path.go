package workspace

import (
	"fmt"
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
	// Sample is the folder, such as tests/fixtures, which shows that nobody starts OpenCode with these files, or "".
	Sample string
	// MayBeGlobal is set for a project that has agents beside its config, as only a global folder does.
	MayBeGlobal bool
	// Globals make up the global folder; stow can merge several into one.
	Globals []Entry
	// Homes make up the home folder.
	Homes []Entry
	// Projects are the folders from the top down to where OpenCode starts.
	Projects []Entry
	// Loose are other folders of OpenCode's in the repository, such as its data.
	Loose []Entry
	// Unsearched are the submodules of the repository that may hold other setups, and whose files are not here.
	Unsearched []Entry
	// Home is what ~ expands to.
	Home string
	// Worktree is the git root. Outside git it is "" in the live view, and the root in the repo view.
	Worktree string
	// System is the administrator's folder.
	System Entry
	// Others, if it is set, lists the other known starts of OpenCode that an edit of these files can reach.
	Others func() []*SearchPath
	// env is empty in the repo view.
	env Environment
}

// Getenv returns a variable, which is never set in the repo view.
func (s *SearchPath) Getenv(name string) string { return s.env.Getenv(name) }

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
func OpenMachine(start string, variables func(string) string) (*Tree, *SearchPath, error) {
	env := Environment{Dir: start, Variables: variables}
	home, err := env.home()
	if err != nil {
		return nil, nil, err
	}
	machine := &SearchPath{Home: home, Homes: []Entry{At(home)}, System: At(env.systemFolder()), env: env}
	machine.Globals = []Entry{At(machine.XDG("XDG_CONFIG_HOME", ".config"))}
	return env.newTree(disk{}, ""), machine.StartedIn(start), nil
}

// StartedIn returns the live view of the same machine from an absolute folder.
func (s *SearchPath) StartedIn(start string) *SearchPath {
	path := &SearchPath{Role: Machine, Dir: start, Globals: s.Globals, Homes: s.Homes, Home: s.Home, System: s.System}
	path.env = Environment{Dir: start, Variables: s.env.Variables}
	for _, dir := range ancestors(start) {
		path.Projects = append(path.Projects, At(dir))
	}
	if repository := path.env.Repository(start); repository != nil && !repository.Bare() {
		path.Worktree = repository.Top
	}
	return path
}

func (e Environment) home() (string, error) {
	variable := "HOME"
	if runtime.GOOS == "windows" {
		variable = "USERPROFILE"
	}
	if e.Getenv(variable) == "" {
		return "", fmt.Errorf("$%s is not set, so OpenCode's folders cannot be found", variable)
	}
	return filepath.Clean(e.Getenv(variable)), nil
}

func (e Environment) systemFolder() string {
	switch runtime.GOOS {
	case "windows":
		return filepath.Join(e.Getenv("ProgramData"), "opencode")
	case "darwin":
		return "/Library/Application Support/opencode"
	default:
		return "/etc/opencode"
	}
}
