package registry

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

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
	batches := slices.Collect(slices.Chunk(r.Skills, len(r.Skills)/workspace.Workers()+1))
	found := make([][]Problem, len(batches))
	var workers sync.WaitGroup
	for i, batch := range batches {
		workers.Go(func() { found[i] = nestedIn(tree, batch) })
	}
	workers.Wait()
	isKnown := func(nested Problem) bool {
		id := nested.SkillIDs()[0]
		return r.ByID(id) != nil || r.WhyNotLoaded(id) != nil
	}
	return slices.DeleteFunc(slices.Concat(found...), isKnown)
}

func nestedIn(tree *workspace.Tree, skills []*Skill) []Problem {
	var nested []Problem
	for _, outer := range skills {
		if outer.File == nil || outer.Loose() {
			continue
		}
		for _, inner := range skillsBelow(tree, tree.Find(outer.Entry, ".."), maxDepth) {
			nested = append(nested, &Nested{Location: inner, Outer: outer.ID})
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
		isLink := e.Real != filepath.Join(dir.Real, filepath.Base(e.Path)) // it may lead in a circle
		if levels > 1 && !isLink {
			found = append(found, skillsBelow(tree, e, levels-1)...)
		}
	}
	return found
}
