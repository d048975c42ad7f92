package migrate

import (
	"cmp"
	"path/filepath"
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/workspace"
)

// This file takes the setups of a session apart into those of the stages.

// configVariables add layers that the next start of OpenCode may not have.
var configVariables = []string{
	"OPENCODE_CONFIG", "OPENCODE_CONFIG_DIR", "OPENCODE_CONFIG_CONTENT", "OPENCODE_PERMISSION",
}

func hasVariables(search *workspace.SearchPath) bool {
	return slices.ContainsFunc(configVariables, func(name string) bool { return search.Getenv(name) != "" })
}

// stageSetups returns the setup of each stage, outer ones first. A repository
// has one for each already. This machine's single setup is taken apart.
func stageSetups(setups []*opencode.Setup) []*opencode.Setup {
	whole := setups[0]
	if !whole.Live() {
		return slices.SortedStableFunc(slices.Values(setups), func(a, b *opencode.Setup) int {
			return cmp.Compare(len(a.SearchPath.Projects), len(b.SearchPath.Projects))
		})
	}
	loader := opencode.NewLoader(whole.Tree())
	var stages []*opencode.Setup
	for _, search := range partsOf(whole.SearchPath) {
		stages = append(stages, loader.Load(search, whole.Choice))
	}
	return stages
}

// partsOf returns the global folder alone, then a start at the top of the
// repository, then the real start, and last that start with its variables.
func partsOf(whole *workspace.SearchPath) []*workspace.SearchPath {
	plain := *withoutVariables(whole)
	global := plain
	global.Projects = nil
	global.Dir = filepath.Join(whole.Home, "project")
	global.Worktree = global.Dir
	parts := []*workspace.SearchPath{&global}

	atTop := slices.IndexFunc(whole.Projects, func(dir workspace.Entry) bool { return dir.Path == whole.Worktree })
	if atTop >= 0 && whole.Worktree != whole.Dir {
		top := plain
		top.Projects = whole.Projects[:atTop+1]
		top.Dir = whole.Worktree
		parts = append(parts, &top)
	}
	parts = append(parts, &plain)
	if hasVariables(whole) {
		parts = append(parts, whole)
	}
	return parts
}

func withoutVariables(whole *workspace.SearchPath) *workspace.SearchPath {
	// It cannot fail, since the home folder is the same.
	_, plain, _ := workspace.OpenMachine(whole.Dir, func(name string) string {
		if slices.Contains(configVariables, name) {
			return ""
		}
		return whole.Getenv(name)
	})
	return plain
}
