package opencode

import (
	"slices"
	"strings"

	"ocvet/internal/workspace"
)

// This file finds the agents, modes and commands of a config folder.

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
