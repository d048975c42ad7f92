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

// GitRoot returns the top of the git work tree that holds a folder, or "".
func GitRoot(dir string) string {
	for _, folder := range slices.Backward(ancestors(dir)) {
		if isGitRoot(folder) {
			return folder
		}
	}
	return ""
}

func isGitRoot(dir string) bool {
	_, err := os.Lstat(join(dir, ".git"))
	return err == nil
}

// ancestors lists the folders from the top of the file system down to dir.
func ancestors(dir string) []string {
	if parent := filepath.Dir(dir); parent != dir {
		return append(ancestors(parent), dir)
	}
	return []string{dir}
}

// gitCommand runs none of a repository's own programs, reads no personal
// ignore file, and is not led elsewhere by the variables that hooks inherit.
func gitCommand(dir string, args ...string) *exec.Cmd {
	command := exec.Command("git", append([]string{"-C", dir, "-c", "core.fsmonitor=false", "-c", "core.excludesFile=" + os.DevNull}, args...)...)
	command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
	})
	return command
}

// Git runs git in a folder and returns what it printed.
func Git(dir string, args ...string) (string, error) {
	out, err := gitCommand(dir, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		reason, _, _ := bytes.Cut(bytes.TrimSpace(exit.Stderr), []byte("\n"))
		return "", fmt.Errorf("git %s in %s: %s", args[0], dir, cmp.Or(string(reason), exit.String()))
	} else if err != nil {
		return "", fmt.Errorf("%s is a git repository, but git did not run: %w", dir, err)
	}
	return string(out), nil
}

// markedUnder asks git which untracked files and folders it ignores, and which
// empty folders stand for submodules.
func markedUnder(dir string) (map[string]Kind, error) {
	top := GitRoot(dir)
	if top == "" || !mayIgnore(top) {
		return nil, nil
	}
	out, err := Git(dir, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	if errors.Is(err, exec.ErrNotFound) { // with no git to ask, nothing is left out
		return nil, nil
	}
	marked := map[string]Kind{}
	for path := range strings.SplitSeq(out, "\x00") {
		if path != "" {
			marked[filepath.Join(dir, path)] = Ignored
		}
	}
	if _, kind := statDisk(join(top, ".gitmodules")); kind == File {
		paths, _ := Git(top, "config", "--no-includes", "--file", ".gitmodules", "-z", "--get-regexp", `\.path$`) // it fails if there are none
		for setting := range strings.SplitSeq(paths, "\x00") {
			if _, path, _ := strings.Cut(setting, "\n"); filepath.IsLocal(path) {
				if held, err := os.ReadDir(filepath.Join(top, path)); err == nil && len(held) == 0 {
					marked[filepath.Join(top, path)] = Unknown
				}
			}
		}
	}
	return marked, err
}

// mayIgnore is false for a .git folder that git itself would not accept.
func mayIgnore(top string) bool {
	_, kind := statDisk(join(top, ".git"))
	_, head := statDisk(filepath.Join(top, ".git", "HEAD"))
	return kind == File || head == File
}

// WouldCommit reports whether git would put the file in a commit. In the repo
// view that holds for all that can be seen.
func (t *Tree) WouldCommit(resolved string) bool {
	if !t.Live() {
		return true
	}
	dir := filepath.Dir(resolved)
	if resolved == "" || GitRoot(dir) == "" {
		return false
	}
	out, err := Git(dir, "ls-files", "--cached", "--others", "--exclude-standard", "--", ":(literal)"+filepath.Base(resolved))
	return err == nil && out != ""
}
