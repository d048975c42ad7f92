package workspace

import "path/filepath"

// FolderFor returns the folder to read for a real path. For a file, that is its
// git repository or, outside git, the least that holds its setup.
func (e Environment) FolderFor(resolved string) string {
	if At(resolved).Kind == Dir {
		return resolved
	}
	dir := filepath.Dir(resolved)
	if repository := e.Repository(dir); repository != nil && !repository.Ignores(dir) {
		return repository.Top
	}
	return SetupFolderAbove(dir)
}

// SetupFolderAbove returns the nearest global or project folder at or above a folder, else that folder.
func SetupFolderAbove(dir string) string {
	for folder := dir; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		// Any folder may be in a chezmoi source, for all that is known yet.
		outer := Entry{Real: folder, origin: origin{chezmoi: folder}}
		switch installedName(outer, child{name: filepath.Base(folder), kind: Dir}).name {
		case "opencode":
			return folder
		case ".opencode", ".claude", ".agents":
			return filepath.Dir(folder)
		}
		for _, name := range ConfigNames {
			if At(join(folder, name)).Kind != Missing {
				return folder
			}
		}
	}
	return dir
}
