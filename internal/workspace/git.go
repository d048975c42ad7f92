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
	// bareDir is where git keeps its data if that is apart from the work tree, as for dotfiles.
	bareDir string
	// indexFile is the index that a hook is asked to judge, if it is not the usual one.
	indexFile string
}

// Repository returns the git work tree that holds a real folder, or nil.
func (e Environment) Repository(dir string) *Repository {
	bare := e.bareRepository()
	for _, folder := range slices.Backward(ancestors(dir)) {
		if _, err := os.Lstat(join(folder, ".git")); err == nil {
			return &Repository{Top: folder, indexFile: e.indexFileOf(folder)}
		}
		if bare != nil && bare.Top == folder {
			return bare
		}
	}
	return nil
}

// Bare reports whether only GIT_DIR makes it a work tree.
func (r *Repository) Bare() bool { return r.bareDir != "" }

// GitIn is Repository for a folder that should be in one. If it is not, git says so once it runs.
func (e Environment) GitIn(dir string) *Repository {
	return cmp.Or(e.Repository(dir), &Repository{Top: dir})
}

// bareRepository returns the work tree of GIT_DIR, which GIT_WORK_TREE or its own config names, or nil.
func (e Environment) bareRepository() *Repository {
	gitDir := e.Getenv("GIT_DIR")
	if gitDir == "" {
		return nil
	}
	data := Environment{Dir: e.Abs(gitDir)}
	var top string
	if workTree := e.Getenv("GIT_WORK_TREE"); workTree != "" {
		top = e.Abs(workTree)
	} else if configured := settingsIn(data.Abs("config"), "worktree"); len(configured) > 0 {
		top = data.Abs(configured[0])
	} else {
		return nil
	}
	top = At(top).Real
	return &Repository{Top: top, bareDir: data.Dir, indexFile: e.indexFileOf(top)}
}

// settingsIn returns the values of a key, in any section of a file in the form of git's config.
func settingsIn(file, key string) []string { return valuesOf(readSmall(disk{}, file), key) }

func valuesOf(text, key string) []string {
	var values []string
	for line := range strings.Lines(text) {
		name, value, _ := strings.Cut(line, "=")
		if strings.EqualFold(strings.TrimSpace(name), key) {
			values = append(values, strings.Trim(strings.TrimSpace(value), `"`))
		}
	}
	return values
}

// indexFileOf returns the index that git names for a hook, which it starts at the top of the work tree.
func (e Environment) indexFileOf(top string) string {
	if file := e.Getenv("GIT_INDEX_FILE"); file != "" && top == e.Dir {
		return e.Abs(file)
	}
	return ""
}

// command returns git, to be run in a folder of the work tree. It fetches nothing, not even
// what a partial clone lacks.
func (r *Repository) command(dir string, args ...string) *exec.Cmd {
	command := r.networkCommand(dir, args...)
	command.Env = append(command.Env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none")
	return command
}

// networkCommand runs none of the repository's own programs, reads no personal
// ignore file, and is not led to another repository by the variables that hooks inherit.
func (r *Repository) networkCommand(dir string, args ...string) *exec.Cmd {
	options := []string{"-C", dir, "-c", "core.fsmonitor=false", "-c", "core.excludesFile=" + os.DevNull}
	command := exec.Command("git", slices.Concat(options, args)...)
	command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
	})
	if r.bareDir != "" {
		command.Env = append(command.Env, "GIT_DIR="+r.bareDir, "GIT_WORK_TREE="+r.Top)
	}
	if r.indexFile != "" {
		command.Env = append(command.Env, "GIT_INDEX_FILE="+r.indexFile)
	}
	return command
}

// Git runs git in a folder of the work tree, and returns what it printed.
func (r *Repository) Git(dir string, args ...string) (string, error) {
	return output(r.command(dir, args...), dir, args[0])
}

// Fetch runs git fetch. Only the Action uses the network.
func (r *Repository) Fetch(args ...string) error {
	_, err := output(r.networkCommand(r.Top, append([]string{"fetch"}, args...)...), r.Top, "fetch")
	return err
}

func output(git *exec.Cmd, dir, verb string) (string, error) {
	out, err := git.Output()
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		reason, _, _ := bytes.Cut(bytes.TrimSpace(exit.Stderr), []byte("\n"))
		return "", fmt.Errorf("git %s in %s: %s", verb, dir, cmp.Or(string(reason), exit.String()))
	}
	if err != nil {
		return "", fmt.Errorf("%s is a git repository, but git did not run: %w", dir, err)
	}
	return string(out), nil
}

// dataFolders returns where git keeps this work tree's data, and what all the repository's work trees share.
func (r *Repository) dataFolders() (own, shared string) {
	own = cmp.Or(r.bareDir, join(r.Top, ".git"))
	if path, isPointer := strings.CutPrefix(readSmall(disk{}, own), "gitdir:"); isPointer {
		own = Environment{Dir: r.Top}.Abs(strings.TrimSpace(path))
	}
	common := strings.TrimSpace(readSmall(disk{}, join(own, "commondir")))
	return own, Environment{Dir: own}.Abs(common)
}

// Ignores reports whether git ignores a real path in the work tree, and tracks nothing at or under it.
func (r *Repository) Ignores(path string) bool {
	if path == r.Top {
		return false
	}
	dir := filepath.Dir(path)
	c := child{name: filepath.Base(path), kind: At(path).Kind}
	return r.ignoreRulesIn(dir, false).leaveOut(dir, c)
}

// WouldCommit reports whether git would put the file in a commit. In the repo
// view that holds for all that can be seen.
func (t *Tree) WouldCommit(resolved string) bool {
	if !t.Live() {
		return true
	}
	if resolved == "" {
		return false
	}
	repository := t.env.Repository(filepath.Dir(resolved))
	return repository != nil && repository.ignoreRulesIn(repository.Top, false) != nil && !repository.Ignores(resolved)
}
