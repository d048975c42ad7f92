package opencode

import (
	"slices"

	"ocvet/internal/source"
	"ocvet/internal/workspace"
	"ocvet/registry"
)

func (v v2) search(f finder) ([]file, []ConfigFolder) {
	var folders []ConfigFolder
	searchFolder := func(folder ConfigFolder) []file {
		folders = append(folders, folder)
		return append(f.configsIn(folder.Dir), f.markdownIn(folder.Dir)...)
	}
	var global, project []file
	for _, dir := range f.globalFolders() {
		global = append(global, searchFolder(ConfigFolder{Dir: dir})...)
	}
	for _, dir := range v.projects(f) {
		project = append(project, f.configsIn(dir)...)
	}
	for _, dir := range v.projects(f) {
		project = append(project, searchFolder(ConfigFolder{Dir: f.tree.Child(dir, ".opencode"), Project: true})...)
	}
	system := append(searchFolder(ConfigFolder{Dir: f.System}), f.managedPreferences()...)
	return slices.Concat(global, f.namedConfig(), withoutTwins(project, global), f.inlineConfig(), system), folders
}

func (v2) projects(f finder) []workspace.Entry {
	if f.flag("OPENCODE_DISABLE_PROJECT_CONFIG") || f.flag("OPENCODE_CONFIG_PROJECT_DISABLE") {
		return nil
	}
	if start, _ := f.Start(); f.tree.Live() && start.Real == f.globalFolders()[0].Real {
		return nil
	}
	return f.Projects
}

func (v2) terminalFolders(f finder) []workspace.Entry { return f.globalFolders() }

// withoutTwins leaves out a project's config or folder that is the global one.
func withoutTwins(project, global []file) []file {
	return slices.DeleteFunc(project, func(p file) bool {
		return slices.ContainsFunc(global, func(g file) bool {
			return g.Real == p.Real && (p.kind == ConfigFile || g.folder.Real == p.folder.Real)
		})
	})
}

func (v v2) sharedSkills(f finder) []registry.Source { return f.otherToolsSkills(v.projects(f)) }

func (v2) skillPaths(layers []*Layer) []*source.Node {
	var paths []*source.Node
	for _, layer := range layers {
		paths = append(paths, layer.SkillPaths()...)
	}
	return paths
}
