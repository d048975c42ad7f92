package session

import (
	"slices"

	"ocvet/internal/workspace"
)

// Target is what to open: one folder, or this machine.
type Target struct {
	// Root is the real path of the folder to read or, in the live view, of the one that OpenCode starts in.
	Root string
	Live bool
	// Files are the real paths to report on. With none, it is all of them.
	Files []string
}

// Covers reports whether a file, given by its real path, is one to report on.
func (t Target) Covers(path string) bool { return t.Files == nil || slices.Contains(t.Files, path) }

// LiveTarget is this machine, with OpenCode started in the working folder.
func (o Opener) LiveTarget() Target { return Target{Root: o.Dir, Live: true} }

// DefaultPath is what to check if no path is given: the repository around the working folder, else that folder.
func (o Opener) DefaultPath() string {
	repository := o.Repository(o.Dir)
	// A bare repository is one that the user has named, even from a folder that it leaves out.
	if repository == nil || !repository.Bare() && repository.Ignores(o.Dir) {
		return "."
	}
	return o.FromHere(repository.Top)
}

// repositoryOf returns the repository that a real path is part of, or nil. One that ignores the path does not count.
func (o Opener) repositoryOf(resolved string) *workspace.Repository {
	repository := o.Repository(resolved)
	if repository == nil || repository.Ignores(resolved) {
		return nil
	}
	return repository
}

// Targets groups files and folders by the folder that is read for them.
func (o Opener) Targets(paths []string) ([]Target, error) {
	var targets []Target
	for _, path := range paths {
		resolved, err := o.RealPath(path)
		if err != nil {
			return nil, err
		}
		targets = addTarget(targets, o.repoTarget(resolved))
	}
	return targets, nil
}

func (o Opener) repoTarget(resolved string) Target {
	root := o.FolderFor(resolved)
	if root == resolved {
		return Target{Root: root}
	}
	return Target{Root: root, Files: []string{resolved}}
}

func addTarget(targets []Target, target Target) []Target {
	at := slices.IndexFunc(targets, func(other Target) bool { return other.Root == target.Root })
	switch {
	case at < 0:
		return append(targets, target)
	case target.Files == nil || targets[at].Files == nil:
		targets[at].Files = nil
	default:
		targets[at].Files = append(targets[at].Files, target.Files...)
	}
	return targets
}
