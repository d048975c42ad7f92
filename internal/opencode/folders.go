package opencode

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ocvet/internal/source"
	"ocvet/internal/workspace"
	"ocvet/registry"
)

// sharedSkillSources lists the skill folders that OpenCode shares with other
// tools, weakest first.
func (b *builder) sharedSkillSources(projects []workspace.Entry, hidden bool) []registry.Source {
	var sources []registry.Source
	for _, tool := range []string{".claude", ".agents"} {
		off := b.Generation == V1 && b.flag("OPENCODE_DISABLE_EXTERNAL_SKILLS") ||
			tool == ".claude" && (b.flag("OPENCODE_DISABLE_CLAUDE_CODE") || b.flag("OPENCODE_DISABLE_CLAUDE_CODE_SKILLS"))
		for i, dir := range slices.Concat(b.SearchPath.Homes, projects) {
			isHome := slices.ContainsFunc(b.SearchPath.Homes, func(home workspace.Entry) bool { return home.Real == dir.Real })
			if project := i >= len(b.SearchPath.Homes); !off && project != isHome {
				sources = append(sources, registry.Source{Dir: b.tree.Child(b.tree.Child(dir, tool), "skills"), Project: project, Hidden: hidden})
			}
		}
	}
	return sources
}

// searchFolders looks at what else the config folders hold: custom tools, and
// configs under names that OpenCode does not read.
func (b *builder) searchFolders(folders []registry.Source) {
	for _, folder := range folders {
		for _, name := range []string{"tool", "tools"} {
			entries, _ := b.tree.List(b.tree.Child(folder.Dir, name)) // OpenCode would see none either
			for _, e := range entries {
				b.Tools = append(b.Tools, strings.TrimSuffix(e.Name, filepath.Ext(e.Name)))
			}
		}
		b.noteUnreadConfig(b.tree.Child(folder.Dir, "config.json"))
		b.noteUnreadConfig(b.tree.Child(folder.Dir, "config.jsonc"))
	}
	for _, dir := range b.SearchPath.Projects {
		b.noteUnreadConfig(b.tree.Child(dir, ".opencode.json"))
	}
}

// noteUnreadConfig records a file with restrictions in it that is no layer.
func (b *builder) noteUnreadConfig(e workspace.Entry) {
	if e.Kind != workspace.File || slices.ContainsFunc(b.Layers, func(l *Layer) bool { return l.Entry.Real == e.Real }) {
		return
	}
	doc := b.loader.document(file{Entry: e}, b.SearchPath, b.Generation)
	if drop := (Drop{Kind: StrayFile, At: doc.File.Start()}).losing(doc.Root); drop.Lost > 0 {
		drop.Cause, drop.Advice = fmt.Sprintf("OpenCode %s does not read %s here", b.Generation, e.Name), "move its settings to opencode.json"
		b.Drops = append(b.Drops, drop)
	}
}

// loadSkills fills the registry from the shared folders, the config folders
// and the skills key.
func (b *builder) loadSkills(sources, folders []registry.Source) {
	for _, folder := range folders {
		for _, name := range []string{"skill", "skills"} {
			if folder.Dir.Kind == workspace.Dir {
				sources = append(sources, registry.Source{Dir: b.tree.Child(folder.Dir, name), Project: folder.Project})
			}
		}
	}
	layers := b.Layers
	if b.Generation == V1 { // where a later list replaces an earlier one
		for i, layer := range b.Layers {
			if skills := layer.Setting("skills"); skills.Get("paths") != nil || skills.Is(source.Array) {
				layers = b.Layers[i : i+1]
			}
		}
	}
	for _, layer := range layers {
		for _, path := range layer.skillPaths {
			if !path.Unknown && !isURL(path.Text) {
				inProject := !strings.HasPrefix(path.Text, "~/") && !filepath.IsAbs(path.Text)
				if dir := b.fromHome(path.Text); dir.Kind == workspace.Dir {
					sources = append(sources, registry.Source{Dir: dir, Project: inProject})
				}
			}
		}
	}
	var distinct []registry.Source
	for _, src := range sources {
		if present(src.Dir) && !slices.ContainsFunc(distinct, func(other registry.Source) bool { return other.Dir.Path == src.Dir.Path }) {
			distinct = append(distinct, src)
		}
	}
	b.Skills = b.loader.skills.Build(b.Generation.Skills, b.Generation.builtinSkills, distinct)
}

func isURL(text string) bool {
	return strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://")
}
