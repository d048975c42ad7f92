package workspace

import "fmt"

// GlobalFolder is a global folder that projects are to be stacked on, such as a team's. It may lie anywhere.
type GlobalFolder struct {
	tree *Tree
	path *SearchPath
}

// OpenGlobal opens a global folder, or the only one in a repository of dotfiles.
func (e Environment) OpenGlobal(dir string) (*GlobalFolder, error) {
	tree, err := e.OpenFolder(dir)
	if err != nil {
		return nil, err
	}
	d, _ := Discover(tree, Hints{}) // with no hints, there is no error
	// A config at the top is meant, whatever lies below.
	if tree.holdsAny(d.root, ConfigNames...) || len(d.globals) == 0 && tree.holdsSetup(d.root) {
		d, _ = Discover(tree, Hints{Globals: []string{tree.Root}, Exact: true})
	}
	switch len(d.globals) {
	case 0:
		return nil, fmt.Errorf("%s holds no OpenCode config, agent or skill", dir)
	case 1:
		return &GlobalFolder{tree: d.Tree, path: d.globals[0]}, nil
	default:
		first := e.FromHere(d.globals[0].Dir)
		return nil, fmt.Errorf("%s holds several global folders; give one, such as %s", dir, first)
	}
}

// Dir returns the real path of the folder.
func (g *GlobalFolder) Dir() string { return g.path.Dir }

// Holds reports whether a real path is among the files that were opened for it.
func (g *GlobalFolder) Holds(path string) bool { return Holds(g.tree.Root, path) }

// isPartOf reports whether a tree's repository has the folder as its own, so that a change can alter it.
func (g *GlobalFolder) isPartOf(tree *Tree) bool {
	if !Holds(tree.Root, g.tree.Root) {
		return false
	}
	repository := tree.env.Repository(tree.Root)
	if repository == nil || repository.Ignores(tree.Root) || tree.Root == g.tree.Root {
		return true
	}
	return repository.readIndex().tracks(slashPathFrom(repository.Top, g.tree.Root))
}

// stackOn makes the folder the only global one of a discovery, and returns the hints to search with.
// If it is no part of the repository, it is no setup by itself.
func (g *GlobalFolder) stackOn(d *Discovery, hints Hints) Hints {
	exact := Hints{Exact: true, Excluded: hints.Excluded}
	if g.isPartOf(d.Tree) {
		for _, dir := range g.path.Globals {
			exact.Globals = append(exact.Globals, dir.Path)
		}
		return exact
	}
	d.Tree.outside = g.tree
	d.globals = []*SearchPath{g.path}
	exact.Excluded = func(path string) bool {
		return path == g.tree.Root || hints.Excluded != nil && hints.Excluded(path)
	}
	return exact
}

// holding returns the tree to read a real path from: this one, that of its global
// folder from outside, or that of the projects above it.
func (t *Tree) holding(path string) *Tree {
	for _, other := range [...]*Tree{t.outside, t.outer} {
		if other == nil || !Holds(other.Root, path) {
			continue
		}
		if Holds(other.Root, t.Root) && Holds(t.Root, path) { // the repository lies inside it
			continue
		}
		lender := *other
		lender.unsaved = t.unsaved
		return &lender
	}
	return t
}

// Borrows reports whether a real path is read from outside the root.
func (t *Tree) Borrows(path string) bool { return t.holding(path) != t }
