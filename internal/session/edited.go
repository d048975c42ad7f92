package session

import (
	"path/filepath"
	"slices"
	"strings"

	"ocvet/internal/settings"
	"ocvet/internal/workspace"
)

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
