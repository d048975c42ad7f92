package opencode

import (
	"path/filepath"
	"slices"
	"strings"

	"ocvet/internal/source"
	"ocvet/internal/workspace"
	"ocvet/registry"
)

// IsURL reports whether a value names something remote.
func IsURL(text string) bool {
	return strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://")
}

// IsAnchored reports whether a path means the same wherever OpenCode starts.
func IsAnchored(path string) bool { return strings.HasPrefix(path, "~/") || filepath.IsAbs(path) }

// skillList returns the list of skill folders in a config, in either dialect, or nil.
func (l *Layer) skillList() *source.Node {
	skills := l.Setting("skills")
	if skills.Is(source.Array) {
		return skills
	}
	return skills.Get("paths")
}

// SkillPaths returns the skill folders and addresses that a config lists.
func (l *Layer) SkillPaths() []*source.Node { return l.keptElements(l.skillList()) }

// otherToolsSkills lists the skill folders that OpenCode shares with other tools, weakest first.
func (f finder) otherToolsSkills(projects []workspace.Entry) []registry.Source {
	tools := []string{".claude", ".agents"}
	if f.flag("OPENCODE_DISABLE_CLAUDE_CODE") || f.flag("OPENCODE_DISABLE_CLAUDE_CODE_SKILLS") {
		tools = []string{".agents"}
	}
	var sources []registry.Source
	for _, tool := range tools {
		skillsIn := func(dir workspace.Entry) workspace.Entry { return f.tree.Child(f.tree.Child(dir, tool), "skills") }
		for _, home := range f.Homes {
			sources = append(sources, registry.Source{Dir: skillsIn(home), Shared: true})
		}
		for _, dir := range projects {
			skills := skillsIn(dir)
			isTheHomes := func(home workspace.Entry) bool {
				return home.Real == dir.Real && skillsIn(home).Real == skills.Real
			}
			if !slices.ContainsFunc(f.Homes, isTheHomes) {
				sources = append(sources, registry.Source{Dir: skills, Project: true, Shared: true})
			}
		}
	}
	return sources
}

// SkillSources lists the shared folders, those in the config folders, and those of the skills key.
func (s *Setup) SkillSources() []registry.Source {
	f := s.finder()
	var sources []registry.Source
	add := func(src registry.Source) {
		isSame := func(other registry.Source) bool { return other.Dir.Path == src.Dir.Path }
		if present(src.Dir) && !slices.ContainsFunc(sources, isSame) {
			sources = append(sources, src)
		}
	}
	for _, src := range s.Generation.sharedSkills(f) {
		add(src)
	}
	for _, folder := range s.ConfigFolders {
		if folder.Dir.Kind == workspace.Dir {
			add(registry.Source{Dir: f.tree.Child(folder.Dir, "skill"), Project: folder.Project})
			add(registry.Source{Dir: f.tree.Child(folder.Dir, "skills"), Project: folder.Project})
		}
	}
	for _, path := range s.Generation.skillPaths(s.Layers) {
		if path.Unknown || IsURL(path.Text) {
			continue
		}
		if dir := f.fromHome(path.Text); dir.Kind == workspace.Dir {
			add(registry.Source{Dir: dir, Project: !IsAnchored(path.Text)})
		}
	}
	return sources
}
