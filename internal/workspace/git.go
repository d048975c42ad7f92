package workspace

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Repository is a git work tree.
type Repository struct {
	// Top is its top folder.
	Top string
}

// Repository returns the git work tree that holds a real folder, or nil.
func (e Environment) Repository(dir string) *Repository {
	for _, folder := range slices.Backward(ancestors(dir)) {
		if _, err := os.Lstat(join(folder, ".git")); err == nil {
			return &Repository{Top: folder}
		}
	}
	return nil
}

// command returns git, to be run in a folder of the work tree. It runs none of the repository's own
// programs, reads no personal ignore file, and is not led elsewhere by the variables that hooks inherit.
func (r *Repository) command(dir string, args ...string) *exec.Cmd {
	options := []string{"-C", dir, "-c", "core.fsmonitor=false", "-c", "core.excludesFile=" + os.DevNull}
	command := exec.Command("git", slices.Concat(options, args)...)
	command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
	})
	return command
}

// Git runs git in a folder of the work tree, and returns what it printed.
func (r *Repository) Git(dir string, args ...string) (string, error) {
	out, err := r.command(dir, args...).Output()
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		reason, _, _ := bytes.Cut(bytes.TrimSpace(exit.Stderr), []byte("\n"))
		return "", fmt.Errorf("git %s in %s: %s", args[0], dir, cmp.Or(string(reason), exit.String()))
	}
	if err != nil {
		return "", fmt.Errorf("%s is a git repository, but git did not run: %w", dir, err)
	}
	return string(out), nil
}

// markedUnder asks git which untracked files and folders it ignores, and which
// empty folders stand for submodules.
func (r *Repository) markedUnder(dir string) (map[string]Kind, error) {
	if r == nil || !r.valid() {
		return nil, nil
	}
	out, err := r.Git(dir, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	if errors.Is(err, exec.ErrNotFound) { // with no git to ask, nothing is left out
		return nil, nil
	}
	marked := map[string]Kind{}
	for path := range strings.SplitSeq(out, "\x00") {
		if path != "" {
			marked[filepath.Join(dir, path)] = Ignored
		}
	}
	for _, path := range r.submodules() {
		if held, err := os.ReadDir(path); err == nil && len(held) == 0 {
			marked[path] = Unknown
		}
	}
	return marked, err
}

// submodules returns the folders that .gitmodules names.
func (r *Repository) submodules() []string {
	if At(join(r.Top, ".gitmodules")).Kind != File {
		return nil
	}
	// It fails if there are none.
	out, _ := r.Git(r.Top, "config", "--no-includes", "--file", ".gitmodules", "-z", "--get-regexp", `\.path$`)
	var folders []string
	for setting := range strings.SplitSeq(out, "\x00") {
		if _, path, _ := strings.Cut(setting, "\n"); filepath.IsLocal(path) {
			folders = append(folders, filepath.Join(r.Top, path))
		}
	}
	return folders
}

// valid is false for a .git folder that git itself would not accept.
func (r *Repository) valid() bool {
	return At(join(r.Top, ".git")).Kind == File || At(filepath.Join(r.Top, ".git", "HEAD")).Kind == File
}

// WouldCommit reports whether git would put the file in a commit. In the repo
// view that holds for all that can be seen.
func (t *Tree) WouldCommit(resolved string) bool {
	if !t.Live() {
		return true
	}
	dir := filepath.Dir(resolved)
	repository := t.env.Repository(dir)
	if resolved == "" || repository == nil {
		return false
	}
	name := ":(literal)" + filepath.Base(resolved)
	out, err := repository.Git(dir, "ls-files", "--cached", "--others", "--exclude-standard", "--", name)
	return err == nil && out != ""
}

// GitIn is Repository for a folder that should be in one. If it is not, git says so once it runs.
func (e Environment) GitIn(dir string) *Repository {
	return cmp.Or(e.Repository(dir), &Repository{Top: dir})
}
