package host

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ocvet/internal/source"
	"ocvet/internal/workspace"
	"ocvet/registry"
)

// file is something that OpenCode reads as a layer.
type file struct {
	workspace.Entry
	folder workspace.Entry
	// inline is the text of a config that comes from the environment, and
	// optional is set if OpenCode starts even when it does not parse.
	inline   string
	optional bool
	// named is set for the file that $OPENCODE_CONFIG names.
	named bool
	// id is set for a Markdown file.
	id   string
	kind markdownKind
}

func present(e workspace.Entry) bool {
	return e.Kind != workspace.Missing && e.Kind != workspace.Ignored
}

// configsIn lists the config files of a folder, after any that are named.
func (b *builder) configsIn(dir workspace.Entry, first ...string) []file {
	if dir.Kind == workspace.Unknown {
		return []file{{Entry: dir, folder: dir}}
	}
	var files []file
	for _, name := range append(first, workspace.ConfigNames...) {
		if e := b.tree.Child(dir, name); present(e) && e.Kind != workspace.Dir {
			files = append(files, file{Entry: e, folder: dir})
		}
	}
	return files
}

func (b *builder) namedConfig() []file {
	path := b.Site.Getenv("OPENCODE_CONFIG")
	if e := b.fromStart(path); path != "" && present(e) {
		return []file{{Entry: e, folder: workspace.At(filepath.Dir(e.Path)), named: true}}
	}
	return nil
}

func (b *builder) inlineConfig() []file {
	text := b.Site.Getenv("OPENCODE_CONFIG_CONTENT")
	if text == "" {
		return nil
	}
	start, _ := b.Site.Start()
	return []file{{Entry: workspace.Entry{Path: "$OPENCODE_CONFIG_CONTENT"}, folder: start, inline: text}}
}

// fromStart finds a path as OpenCode does, from the folder that it starts in.
func (b *builder) fromStart(path string) workspace.Entry {
	if start, known := b.Site.Start(); known && path != "" {
		return b.tree.Find(start, path)
	}
	return workspace.Entry{}
}

// fromHome finds a path that may start with ~/.
func (b *builder) fromHome(path string) workspace.Entry {
	rest, inHome := strings.CutPrefix(path, "~/")
	if !inHome {
		return b.fromStart(path)
	}
	for _, home := range b.Site.Homes {
		if e := b.tree.Find(home, rest); present(e) {
			return e
		}
	}
	return workspace.Entry{}
}

// flag reads a switch in the environment.
func (b *builder) flag(name string) bool {
	value := strings.ToLower(b.Site.Getenv(name))
	return value == "1" || value == "true"
}

// withoutGlobalTwins leaves out a project's config or folder that is the global one.
func withoutGlobalTwins(global, project []file) []file {
	return slices.DeleteFunc(project, func(f file) bool {
		return slices.ContainsFunc(global, func(g file) bool { return g.Real == f.Real && (f.id == "" || g.folder.Real == f.folder.Real) })
	})
}

// maxAgentFolders bounds a walk that links could make endless.
const maxAgentFolders = 2000

// markdownIn lists the agents, modes and commands of a config folder.
func (b *builder) markdownIn(dir workspace.Entry) []file {
	if dir.Kind != workspace.Dir {
		return nil
	}
	var files []file
	budget := maxAgentFolders
	for kind, name := range []string{agentFile: "agent", modeFile: "mode", commandFile: "command"} {
		from := len(files)
		var walk func(at workspace.Entry, prefix string, above []string)
		walk = func(at workspace.Entry, prefix string, above []string) {
			entries, err := b.tree.List(at)
			if budget--; err != nil || budget == 0 || at.Kind == workspace.Unknown {
				files = append(files, file{Entry: at, folder: dir, id: prefix + "*", kind: markdownKind(kind)})
			}
			for _, e := range entries {
				id, isMarkdown := strings.CutSuffix(prefix+e.Name, ".md")
				switch {
				case isMarkdown && e.Kind != workspace.Dir && id != "":
					files = append(files, file{Entry: e, folder: dir, id: id, kind: markdownKind(kind)})
				case markdownKind(kind) != modeFile && budget > 0 && !slices.Contains(above, e.Real) && (e.Kind == workspace.Dir || e.Kind == workspace.Unknown):
					walk(e, prefix+e.Name+"/", append(slices.Clip(above), e.Real))
				}
			}
		}
		for _, folder := range []string{name, name + "s"} {
			if top := b.tree.Child(dir, folder); present(top) {
				walk(top, "", []string{dir.Real, top.Real})
			}
		}
		slices.SortStableFunc(files[from:], func(x, y file) int { return strings.Compare(x.Path, y.Path) })
	}
	return files
}

// sharedSkillSources lists the skill folders that OpenCode shares with other
// tools, weakest first.
func (b *builder) sharedSkillSources(projects []workspace.Entry, hidden bool) []registry.Source {
	var sources []registry.Source
	for _, tool := range []string{".claude", ".agents"} {
		off := b.Generation == V1 && b.flag("OPENCODE_DISABLE_EXTERNAL_SKILLS") ||
			tool == ".claude" && (b.flag("OPENCODE_DISABLE_CLAUDE_CODE") || b.flag("OPENCODE_DISABLE_CLAUDE_CODE_SKILLS"))
		for i, dir := range slices.Concat(b.Site.Homes, projects) {
			isHome := slices.ContainsFunc(b.Site.Homes, func(home workspace.Entry) bool { return home.Real == dir.Real })
			if project := i >= len(b.Site.Homes); !off && project != isHome {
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
	for _, dir := range b.Site.Projects {
		b.noteUnreadConfig(b.tree.Child(dir, ".opencode.json"))
	}
}

// noteUnreadConfig records a file with restrictions in it that is no layer.
func (b *builder) noteUnreadConfig(e workspace.Entry) {
	if e.Kind != workspace.File || slices.ContainsFunc(b.Layers, func(l *Layer) bool { return l.Entry.Real == e.Real }) {
		return
	}
	doc := b.loader.document(file{Entry: e}, b.Site, b.Generation)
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
			if skills := layer.setting("skills"); skills.Get("paths") != nil || skills.Is(source.Array) {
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
