package opencode

import (
	"slices"

	"ocvet/internal/workspace"
	"ocvet/registry"
)

// Reload builds the setups again from a tree in which any config or agent may
// have changed. Skills are never edited, so they are not read again.
func Reload(setups []*Setup, tree *workspace.Tree) []*Setup {
	loader := NewLoader(tree)
	fresh := make([]*Setup, len(setups))
	for i, s := range setups {
		loader.skills = s.loader.skills
		fresh[i] = loader.Load(s.SearchPath, s.Choice)
	}
	return fresh
}

// ReloadChanged is Reload for a tree that differs only in the files at some real
// paths. A setup that reads none of them is returned as it is, with its old tree.
// The others keep the layers of all their other files.
func ReloadChanged(setups []*Setup, tree *workspace.Tree, changed []string) []*Setup {
	stale := staleSetups(setups, changed)
	loader := NewLoader(tree)
	for _, s := range setups {
		// Not from its loader, which may hold old text of files that only other setups read.
		for _, layer := range s.Layers {
			loader.keepLayer(layer, changed)
		}
		loader.keepAssembly(s.assembly)
	}
	scanners := map[*registry.Scanner]*registry.Scanner{}
	fresh := slices.Clone(setups)
	for i, s := range setups {
		if !stale[i] {
			continue
		}
		if scanners[s.loader.skills] == nil {
			scanners[s.loader.skills] = s.loader.skills.Reopened(tree, changed)
		}
		loader.skills = scanners[s.loader.skills]
		fresh[i] = loader.Load(s.SearchPath, s.Choice)
	}
	return fresh
}

// staleSetups marks the setups that a changed file went into. A file that went
// into none is new, and any of them may read it.
func staleSetups(setups []*Setup, changed []string) []bool {
	stale := make([]bool, len(setups))
	for _, path := range changed {
		isNew := true
		for i, s := range setups {
			if s.builtFrom(path) {
				stale[i] = true
				isNew = false
			}
		}
		if isNew {
			return slices.Repeat([]bool{true}, len(setups))
		}
	}
	return stale
}

// Reopened returns a loader of a tree that differs only in the files at some
// real paths: their text, or that they are there. It reads no other file again.
func (l *Loader) Reopened(tree *workspace.Tree, changed []string) *Loader {
	next := NewLoader(tree)
	next.skills = l.skills.Reopened(tree, changed)
	for _, doc := range l.documents {
		next.keepDocument(doc, changed)
	}
	for _, layer := range l.layers {
		next.keepLayer(layer, changed)
	}
	for _, assemblies := range l.assemblies {
		for _, a := range assemblies {
			next.keepAssembly(a)
		}
	}
	return next
}

func (l *Loader) keepDocument(doc *document, changed []string) {
	isStale := slices.ContainsFunc(doc.madeFrom, func(path string) bool { return slices.Contains(changed, path) })
	if !isStale {
		l.documents[doc.key] = doc
	}
}

func (l *Loader) keepLayer(layer *Layer, changed []string) {
	l.keepDocument(layer.origin, changed)
	if l.documents[layer.origin.key] == layer.origin {
		l.layers[layer.key()] = layer
	}
}

// keepAssembly keeps an assembly if all its layers are kept.
func (l *Loader) keepAssembly(a *assembly) {
	key := keyOfLayers(a.generation, a.layers)
	isStale := slices.ContainsFunc(a.layers, func(layer *Layer) bool { return l.layers[layer.key()] != layer })
	if !isStale && !slices.Contains(l.assemblies[key], a) {
		l.assemblies[key] = append(l.assemblies[key], a)
	}
}
