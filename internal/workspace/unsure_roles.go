package workspace

import (
	"slices"
	"strings"
)

// A folder with agents beside its config may be a global one under any name, or a project whose agents are
// in the wrong place. This file picks the likelier role, and keeps the other for diff and policies to judge too.

// holdsAgents reports whether a folder's agents are in Markdown, and not some program's.
func (w *walk) holdsAgents(dir *folder) bool {
	const levels = 3 // as in agents/team/code/review.md
	holdsSome := func(name string) bool { return w.tree.holdsMarkdown(w.tree.Child(dir.Entry, name), levels) }
	return holdsSome("agent") || holdsSome("agents")
}

// holdsMarkdown looks at some levels of folders, of which dir is the first.
func (t *Tree) holdsMarkdown(dir Entry, levels int) bool {
	if levels == 0 || dir.Kind != Dir {
		return false
	}
	entries, _ := t.List(dir) // the walk reports a folder that cannot be read
	return slices.ContainsFunc(entries, func(e Entry) bool {
		return strings.HasSuffix(e.Name, ".md") || t.holdsMarkdown(e, levels-1)
	})
}

// settleRoles takes such folders for global ones only if the repository has no other setup, to which they would
// lend their rules. A global folder outside .config may in turn be a part of a project around it.
func (d *Discovery) settleRoles(found *walk, hints Hints) {
	for _, dir := range found.globals {
		if dir.home() == nil && !slices.Contains(hints.Globals, dir.Path) && d.Tree.liesInProject(dir) {
			d.MaybeProjects = append(d.MaybeProjects, dir.Entry)
		}
	}
	isOther := func(dir *folder) bool { return !slices.Contains(found.unnamed, dir) }
	if len(found.globals) > 0 || slices.ContainsFunc(found.projects, isOther) {
		d.MaybeGlobals = entriesOf(found.unnamed)
		return
	}
	d.MaybeProjects = entriesOf(found.projects)
	found.globals = found.unnamed
	found.projects = nil
}

// liesInProject reports whether a folder above one has files that OpenCode would load with it.
func (t *Tree) liesInProject(dir *folder) bool {
	for outer := dir.parent; outer != nil; outer = outer.parent {
		if t.holdsAny(outer.Entry, ConfigNames...) || t.holdsAny(outer.Entry, ".opencode") {
			return true
		}
	}
	return false
}

// PathAsGlobal returns where OpenCode would look if a folder were installed as the global one.
func (d *Discovery) PathAsGlobal(dir string) *SearchPath {
	path := d.emptyPath(Global, dir)
	path.Globals = []Entry{d.Tree.At(slashPathFrom(d.root.Path, dir))}
	return path
}
