package opencode

import (
	"slices"

	"ocvet/internal/source"
	"ocvet/internal/workspace"
	"ocvet/registry"
)

func (v v1) search(f finder) ([]file, []ConfigFolder) {
	var files []file
	for _, dir := range f.Globals {
		files = append(files, f.configsIn(dir, "config.json")...)
	}
	files = append(files, f.namedConfig()...)
	for _, dir := range v.projectsWithConfig(f) {
		files = append(files, f.configsIn(dir)...)
	}
	folders := v.folders(f)
	for i, folder := range folders {
		isGlobal := i < len(f.Globals)
		if !isGlobal || folder.Dir.Path == f.Getenv("OPENCODE_CONFIG_DIR") {
			files = append(files, f.configsIn(folder.Dir)...)
		}
		files = append(files, f.markdownIn(folder.Dir)...)
	}
	administrators := append(f.configsIn(f.System), f.managedPreferences()...)
	return slices.Concat(files, f.inlineConfig(), administrators, v.permissionVariable(f)), folders
}

// projects are the folders from the git root down to the start.
func (v1) projects(f finder) []workspace.Entry {
	top := slices.IndexFunc(f.Projects, func(dir workspace.Entry) bool { return dir.Path == f.Worktree })
	return f.Projects[max(top, 0):]
}

func (v v1) projectsWithConfig(f finder) []workspace.Entry {
	if f.flag("OPENCODE_DISABLE_PROJECT_CONFIG") {
		return nil
	}
	return v.projects(f)
}

// folders starts with the global ones, and has each only once.
func (v v1) folders(f finder) []ConfigFolder {
	var folders []ConfigFolder
	add := func(folder ConfigFolder) {
		if !slices.ContainsFunc(folders, func(other ConfigFolder) bool { return other.Dir.Path == folder.Dir.Path }) {
			folders = append(folders, folder)
		}
	}
	for _, dir := range f.Globals {
		add(ConfigFolder{Dir: dir})
	}
	for _, dir := range slices.Backward(v.projectsWithConfig(f)) {
		add(ConfigFolder{Dir: f.tree.Child(dir, ".opencode"), Project: true})
	}
	for _, home := range f.Homes {
		add(ConfigFolder{Dir: f.tree.Child(home, ".opencode")})
	}
	if extra := f.Getenv("OPENCODE_CONFIG_DIR"); extra != "" {
		add(ConfigFolder{Dir: f.fromStart(extra)})
	}
	return folders
}

func (v v1) terminalFolders(f finder) []workspace.Entry {
	dirs := slices.Clone(v.projectsWithConfig(f))
	for _, folder := range v.folders(f) {
		dirs = append(dirs, folder.Dir)
	}
	return dirs
}

func (v1) permissionVariable(f finder) []file {
	text := f.Getenv("OPENCODE_PERMISSION")
	if text == "" {
		return nil
	}
	variable := workspace.Entry{Path: "$OPENCODE_PERMISSION"}
	return []file{{Entry: variable, origin: fromPermissionVariable, inline: `{"permission": ` + text + "}"}}
}

func (v v1) sharedSkills(f finder) []registry.Source {
	if f.flag("OPENCODE_DISABLE_EXTERNAL_SKILLS") {
		return nil
	}
	innerFirst := slices.Clone(v.projects(f))
	slices.Reverse(innerFirst)
	sources := f.otherToolsSkills(innerFirst)
	for i := range sources {
		sources[i].Hidden = true
	}
	return sources
}

// skillPaths on V1 are those of the last file that has any, since a later list replaces an earlier one.
func (v1) skillPaths(layers []*Layer) []*source.Node {
	for _, layer := range slices.Backward(layers) {
		if list := layer.skillList(); list != nil {
			return layer.keptElements(list)
		}
	}
	return nil
}
