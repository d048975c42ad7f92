package workspace

import (
	"slices"
	"strings"

	"ocvet/internal/words"
)

// A folder with agents beside its config may be a global one under any name, or a project whose agents are
// in the wrong place. This file picks the likelier role, and keeps the other for diff and policies to judge too.

// holdsAgents reports whether a folder's agents have a key that only OpenCode's do.
func (t *Tree) holdsAgents(dir Entry) bool {
	const levels = 3 // as in agents/team/code/review.md
	isAgent := func(e Entry) bool {
		if e.Kind != File || !strings.HasSuffix(e.Name, ".md") {
			return false
		}
		file, err := t.ReadFrontmatter(e)
		return err != nil || words.HasAnyPart(file.Text, "\nmode:", "\npermission:", "\npermissions:")
	}
	return t.holdsBelow(t.Child(dir, "agent"), levels, isAgent) || t.holdsBelow(t.Child(dir, "agents"), levels, isAgent)
}

// settleRoles takes such folders for global ones only if the repository has no other setup, to which they would
// lend their rules. A global folder outside .config may in turn be a part of a project around it.
func (d *Discovery) settleRoles(found *walk, hints Hints) {
	isOther := func(dir *folder) bool { return !slices.Contains(found.unnamed, dir) || d.Tree.liesInProject(dir) }
	standAlone := len(found.unnamed) > 0 && len(found.globals) == 0 && !slices.ContainsFunc(found.projects, isOther)
	if standAlone && len(d.Tree.sharedSkills(d.root)) == 0 {
		d.MaybeProjects = entriesOf(found.projects)
		found.globals = found.unnamed
		found.projects = nil
		return
	}
	d.MaybeGlobals = entriesOf(found.unnamed)
	for _, dir := range found.globals {
		if dir.home() == nil && !slices.Contains(hints.Globals, dir.Path) && d.Tree.liesInProject(dir) {
			d.MaybeProjects = append(d.MaybeProjects, dir.Entry)
		}
	}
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
