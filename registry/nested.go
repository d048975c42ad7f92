package registry

import (
	"slices"
	"strings"

	"ocvet/internal/workspace"
)

// Nested is a skill inside another's folder, which V2 does not enter.
type Nested struct {
	Location
	// Outer is the id of the skill that it is in.
	Outer string
}

// NestedSkills returns the skills that do not load because they lie inside one that does. It lists
// every skill's folder, which a scan is at pains not to do.
func (r *Registry) NestedSkills(tree *workspace.Tree, convention Convention) []Problem {
	if convention == ByName {
		return nil
	}
	var nested []Problem
	for _, outer := range r.Skills {
		if outer.File == nil || outer.Loose() {
			continue
		}
		for _, inner := range skillsBelow(tree, tree.Find(outer.Entry, ".."), maxDepth) {
			if r.ByID(inner.Folder) == nil && r.WhyNotLoaded(inner.Folder) == nil {
				nested = append(nested, &Nested{Location: inner, Outer: outer.ID})
			}
		}
	}
	return nested
}

func skillsBelow(tree *workspace.Tree, dir workspace.Entry, levels int) []Location {
	entries, _ := tree.List(dir) // OpenCode does not look there either
	var found []Location
	for _, e := range entries {
		if e.Kind != workspace.Dir || strings.HasPrefix(e.Name, ".") || slices.Contains(skippedFolders, e.Name) {
			continue
		}
		if file := tree.Child(e, FileName); file.Kind == workspace.File {
			found = append(found, Location{At: tree.Stub(file).Start(), Folder: e.Name})
		}
		isLink := tree.LinkTarget(e.Path) != "" // it may lead in a circle
		if levels > 1 && !isLink {
			found = append(found, skillsBelow(tree, e, levels-1)...)
		}
	}
	return found
}
