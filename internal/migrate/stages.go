package migrate

import (
	"cmp"
	"errors"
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
func stageSetups(setups []*opencode.Setup) ([]*opencode.Setup, error) {
	inUse := slices.DeleteFunc(slices.Clone(setups), isSample)
	if len(inUse) == 0 {
		return nil, errors.New("there is no setup here but samples; name the folder of one to migrate it")
	}
	whole := inUse[0]
	if !whole.Live() {
		slices.SortStableFunc(inUse, func(a, b *opencode.Setup) int {
			return cmp.Compare(len(a.SearchPath.Projects), len(b.SearchPath.Projects))
		})
		return inUse, nil
	}
	loader := opencode.NewLoader(whole.Tree())
	var stages []*opencode.Setup
	for _, search := range partsOf(whole.SearchPath) {
		stages = append(stages, loader.Load(search, whole.Choice))
	}
	return stages, nil
}

// isSample reports whether a setup is a fixture or an example, which may be V1's on purpose.
func isSample(setup *opencode.Setup) bool { return setup.SearchPath.Sample != "" }

func (m *migration) noteSamples(setups []*opencode.Setup) {
	for _, setup := range setups {
		if isSample(setup) {
			m.remarks = append(m.remarks, remark{
				kind: note, subject: "file", at: m.tree.Stub(workspace.At(setup.SearchPath.Dir)).Start(),
				message: "this seems to be a sample, so it is left as it is; name its folder to migrate it",
			})
		}
	}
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
