package workspace

import "path/filepath"

// decidingPaths lead from a project or a global folder to what decides access.
var decidingPaths = []string{
	"opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc",
	".opencode/agent", ".opencode/agents",
}

// IgnoredIn returns the configs and the folders of agents that a folder has on the disk, and that git ignores.
// OpenCode reads them, and the repo view does not.
func (t *Tree) IgnoredIn(dir Entry) []Entry {
	if t.Live() || !t.OnDisk() || t.trackedOnly || !Holds(t.Root, dir.Real) {
		return nil
	}
	var ignored []Entry
	for _, path := range decidingPaths {
		if t.Find(dir, path).Kind.exists() {
			continue
		}
		onDisk := At(filepath.Join(dir.Real, path))
		if onDisk.Kind == Missing {
			continue
		}
		if repository := t.env.Repository(dir.Real); repository != nil && repository.Ignores(onDisk.Path) {
			ignored = append(ignored, onDisk)
		}
	}
	return ignored
}
