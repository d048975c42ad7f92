package opencode

import (
	"path/filepath"
	"slices"
	"strings"

	"ocvet/internal/workspace"
)

// ConfigFolder is a folder that OpenCode searches for agents, commands, skills, plugins and tools.
type ConfigFolder struct {
	Dir workspace.Entry
	// Project is set for a project's .opencode.
	Project bool
}

// origin says how OpenCode came by a file.
type origin uint8

const (
	fromFolder origin = iota
	// fromPathVariable is the file that $OPENCODE_CONFIG names.
	fromPathVariable
	// fromTextVariable is the text of $OPENCODE_CONFIG_CONTENT.
	fromTextVariable
	// fromPermissionVariable is the text of $OPENCODE_PERMISSION, made into a config.
	fromPermissionVariable
	// fromDeviceProfile is the preferences that an administrator installs on a Mac.
	fromDeviceProfile
)

// file is something that OpenCode reads as a layer.
type file struct {
	workspace.Entry
	folder workspace.Entry
	kind   FileKind
	origin origin
	// id is set for a Markdown file, and inline for text from the environment.
	id, inline string
}

// finder looks for OpenCode's files along a search path.
type finder struct {
	*workspace.SearchPath
	*Loader
}

func present(e workspace.Entry) bool {
	return e.Kind != workspace.Missing && e.Kind != workspace.Ignored
}

// flag reads a switch in the environment.
func (f finder) flag(name string) bool {
	value := strings.ToLower(f.Getenv(name))
	return value == "1" || value == "true"
}

// fromStart finds a path as OpenCode does, from the folder that it starts in.
func (f finder) fromStart(path string) workspace.Entry {
	if start, known := f.Start(); known && path != "" {
		return f.tree.Find(start, path)
	}
	return workspace.Entry{}
}

// fromHome finds a path that may start with ~/.
func (f finder) fromHome(path string) workspace.Entry {
	rest, inHome := strings.CutPrefix(path, "~/")
	if !inHome {
		return f.fromStart(path)
	}
	for _, home := range f.Homes {
		if e := f.tree.Find(home, rest); present(e) {
			return e
		}
	}
	return workspace.Entry{}
}

// configsIn lists the config files of a folder, after any that are named.
func (f finder) configsIn(dir workspace.Entry, first ...string) []file {
	if dir.Kind == workspace.Unknown {
		return []file{{Entry: dir, folder: dir}}
	}
	var files []file
	for _, name := range append(first, workspace.ConfigNames...) {
		if e := f.tree.Child(dir, name); present(e) && e.Kind != workspace.Dir {
			files = append(files, file{Entry: e, folder: dir})
		}
	}
	return files
}

func (f finder) namedConfig() []file {
	e := f.fromStart(f.Getenv("OPENCODE_CONFIG"))
	if !present(e) {
		return nil
	}
	return []file{{Entry: e, folder: workspace.At(filepath.Dir(e.Path)), origin: fromPathVariable}}
}

func (f finder) inlineConfig() []file {
	text := f.Getenv("OPENCODE_CONFIG_CONTENT")
	if text == "" {
		return nil
	}
	start, _ := f.Start() // the live view always has one
	variable := workspace.Entry{Path: "$OPENCODE_CONFIG_CONTENT"}
	return []file{{Entry: variable, folder: start, origin: fromTextVariable, inline: text}}
}

// managedPreferences lists the profile of a managed Mac, which both generations read last.
func (f finder) managedPreferences() []file {
	library, onMac := strings.CutSuffix(filepath.ToSlash(f.System.Path), "/Application Support/opencode")
	if !onMac {
		return nil
	}
	for _, user := range []string{filepath.Base(f.Home), ""} {
		e := workspace.At(filepath.Join(library, "Managed Preferences", user, "ai.opencode.managed.plist"))
		if present(e) {
			return []file{{Entry: e, origin: fromDeviceProfile}}
		}
	}
	return nil
}

// markdownFolders are the folders of each kind of Markdown file. Each also counts with a closing s.
var markdownFolders = []struct {
	name string
	kind FileKind
}{{"agent", AgentFile}, {"mode", ModeFile}, {"command", CommandFile}}

// maxMarkdownFolders bounds a walk that links could make endless.
const maxMarkdownFolders = 2000

// markdownIn lists the agents, modes and commands of a config folder.
func (f finder) markdownIn(dir workspace.Entry) []file {
	if dir.Kind != workspace.Dir {
		return nil
	}
	return remembered(f.Loader, markdownFolder(dir), f.walkMarkdown)
}

type markdownFolder workspace.Entry

func (f finder) walkMarkdown(folder markdownFolder) []file {
	dir := workspace.Entry(folder)
	walk := markdownWalk{tree: f.tree, folder: dir, budget: maxMarkdownFolders}
	for _, folder := range markdownFolders {
		walk.kind = folder.kind
		from := len(walk.files)
		for _, name := range []string{folder.name, folder.name + "s"} {
			if top := f.tree.Child(dir, name); present(top) {
				walk.visit(top, "", []string{dir.Real, top.Real})
			}
		}
		slices.SortStableFunc(walk.files[from:], func(a, b file) int { return strings.Compare(a.Path, b.Path) })
	}
	return walk.files
}

type markdownWalk struct {
	tree   *workspace.Tree
	folder workspace.Entry
	kind   FileKind
	budget int
	files  []file
}

func (w *markdownWalk) add(e workspace.Entry, id string) {
	w.files = append(w.files, file{Entry: e, folder: w.folder, kind: w.kind, id: id})
}

// visit searches a folder. above holds the real paths of it and its parents.
func (w *markdownWalk) visit(dir workspace.Entry, prefix string, above []string) {
	entries, err := w.tree.List(dir)
	w.budget--
	if err != nil || w.budget == 0 {
		w.add(dir, prefix+"*") // it stands for all that was not searched
	}
	for _, e := range entries {
		id, isMarkdown := strings.CutSuffix(prefix+e.Name, ".md")
		mayBeFolder := e.Kind == workspace.Dir || e.Kind == workspace.Unknown
		switch {
		case isMarkdown && e.Kind != workspace.Dir && id != "":
			w.add(e, id)
		case mayBeFolder && w.kind != ModeFile && w.budget > 0 && !slices.Contains(above, e.Real):
			w.visit(e, prefix+e.Name+"/", append(slices.Clip(above), e.Real))
		}
	}
}
