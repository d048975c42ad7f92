package opencode

import (
	"path/filepath"
	"slices"
	"strings"

	"ocvet/internal/workspace"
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
	path := b.SearchPath.Getenv("OPENCODE_CONFIG")
	if e := b.fromStart(path); path != "" && present(e) {
		return []file{{Entry: e, folder: workspace.At(filepath.Dir(e.Path)), named: true}}
	}
	return nil
}

func (b *builder) inlineConfig() []file {
	text := b.SearchPath.Getenv("OPENCODE_CONFIG_CONTENT")
	if text == "" {
		return nil
	}
	start, _ := b.SearchPath.Start()
	return []file{{Entry: workspace.Entry{Path: "$OPENCODE_CONFIG_CONTENT"}, folder: start, inline: text}}
}

// fromStart finds a path as OpenCode does, from the folder that it starts in.
func (b *builder) fromStart(path string) workspace.Entry {
	if start, known := b.SearchPath.Start(); known && path != "" {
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
	for _, home := range b.SearchPath.Homes {
		if e := b.tree.Find(home, rest); present(e) {
			return e
		}
	}
	return workspace.Entry{}
}

// flag reads a switch in the environment.
func (b *builder) flag(name string) bool {
	value := strings.ToLower(b.SearchPath.Getenv(name))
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
