package session

import (
	"path/filepath"
	"slices"
	"strings"

	"ocvet/internal/settings"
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

// TargetFor returns the target for a file that is being edited, which need not
// exist yet. Its one file is that file's real path. A link into a repository
// leads to the repository. A file that lies in one of this machine's global
// folders gets the live view, unless it is in a repository that shows it to be one.
func (o Opener) TargetFor(path string) (Target, error) {
	resolved, err := o.FuturePath(path)
	if err != nil {
		return Target{}, err
	}
	if global, isGlobal := o.globalFolderFor(resolved); isGlobal {
		repository := o.repositoryOf(filepath.Dir(resolved))
		if repository == nil || workspace.Holds(global, resolved) && !showsAsGlobal(repository, global) {
			return Target{Root: global, Live: true, Files: []string{resolved}}, nil
		}
	}
	target := o.repoTarget(resolved)
	if o.IsIgnoredConfig(resolved) {
		target.Root = workspace.SetupFolderAbove(filepath.Dir(resolved))
		target.Live = true
	}
	target.Root = existingFolder(target.Root)
	return target, nil
}

// IsIgnoredConfig reports whether a real path is a file of a project that its repository ignores.
// Such a file is on this machine alone, so only the live view has it.
func (o Opener) IsIgnoredConfig(resolved string) bool {
	names := strings.Split(filepath.ToSlash(resolved), "/")
	if !slices.Contains(names, ".opencode") && !slices.Contains(workspace.ConfigNames, filepath.Base(resolved)) {
		return false
	}
	repository := o.repositoryOf(o.FolderFor(resolved))
	return repository != nil && repository.Ignores(resolved)
}

// showsAsGlobal reports whether a repository can tell that a folder is a global one, by its name or by the settings.
func showsAsGlobal(repository *workspace.Repository, folder string) bool {
	hasSettings := workspace.At(filepath.Join(repository.Top, settings.FileName)).Kind == workspace.File
	return filepath.Base(folder) == "opencode" || folder == repository.Top || hasSettings
}

// globalFolderFor reports whether this machine's OpenCode reads a file wherever it is started. It
// returns a folder to start it in: the global one, which adds no project's files.
func (o Opener) globalFolderFor(resolved string) (string, bool) {
	_, machine, err := workspace.OpenMachine(o.Dir, o.Getenv)
	if err != nil {
		return "", false
	}
	global := machine.Globals[0].Path
	folders := []string{
		global,
		filepath.Join(machine.Home, ".claude", "skills"),
		filepath.Join(machine.Home, ".agents", "skills"),
	}
	isGlobal := slices.ContainsFunc(folders, func(dir string) bool {
		dir, err := o.FuturePath(dir)
		return err == nil && workspace.Holds(dir, resolved)
	})
	return existingFolder(global), isGlobal
}

// existingFolder returns the real path of a folder or, if it is yet to be made, of the nearest one above it.
func existingFolder(dir string) string {
	entry := workspace.At(dir)
	if entry.Kind == workspace.Dir || dir == filepath.Dir(dir) {
		return entry.Real
	}
	return existingFolder(filepath.Dir(dir))
}
