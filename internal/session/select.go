package session

import (
	"errors"
	"fmt"

	"ocvet/internal/opencode"
	"ocvet/internal/words"
	"ocvet/internal/workspace"
)

// ErrNothing is the error of a path that holds no setup.
var ErrNothing = errors.New("no OpenCode config, agent or skill was found")

// One returns the setup that a path in a repository stands for: the one at that
// path, else the only global one below it, else the one around it.
func (o Opener) One(path string) (*opencode.Setup, error) {
	resolved, err := o.RealPath(path)
	if err != nil {
		return nil, err
	}
	s, err := o.discoverAround(resolved)
	if err != nil {
		return nil, err
	}
	if len(s.Unreadable) > 0 {
		return nil, o.unsearched(s.Unreadable[0].Path)
	}
	candidates := pathsFor(resolved, s.discovery.Paths)
	// From a subfolder that is in no setup, "." means the repository.
	if len(candidates) == 0 && resolved == o.Dir {
		candidates = pathsFor(s.Tree.Root, s.discovery.Paths)
	}
	switch len(candidates) {
	case 0:
		if why := o.WhyWithheld(path); why != "" {
			return nil, fmt.Errorf("%s: %w; %s", path, ErrNothing, why)
		}
		return nil, fmt.Errorf("%s: %w", path, ErrNothing)
	case 1:
		return s.load(s.withSiblings(candidates[0])), nil
	}
	var dirs []string
	for _, candidate := range candidates {
		dirs = append(dirs, o.FromHere(candidate.Dir))
	}
	return nil, fmt.Errorf("%s holds several setups; give --repo one of %s", path, words.List(dirs))
}

// discoverAround searches the folder of a path. A project is stacked on what lies around it, and a global
// folder gets skills from the home folder that it is in, so for those it searches the whole repository.
func (o Opener) discoverAround(resolved string) (*Session, error) {
	root := o.FolderFor(resolved)
	s, err := o.discoverIn(root)
	if err != nil {
		return nil, err
	}
	if o.Global == nil && len(s.discovery.Globals()) > 0 && !s.discovery.RootIsInHome() {
		return s, nil
	}
	if repository := o.repositoryOf(root); repository != nil && repository.Top != root {
		return o.discoverIn(repository.Top)
	}
	return s, nil
}

func (o Opener) discoverIn(dir string) (*Session, error) {
	tree, chosen, err := o.read(Disk, dir)
	if err != nil {
		return nil, err
	}
	return o.discover(tree, chosen)
}

// pathsFor returns the search paths that a real path may stand for.
func pathsFor(resolved string, paths []*workspace.SearchPath) []*workspace.SearchPath {
	var around *workspace.SearchPath
	var below, globalsBelow []*workspace.SearchPath
	for _, path := range paths {
		if workspace.Holds(path.Dir, resolved) {
			around = innermost(around, path)
		} else if workspace.Holds(resolved, path.Dir) {
			below = append(below, path)
		}
	}
	if around != nil && (around.Dir == resolved || len(below) == 0) {
		return []*workspace.SearchPath{around}
	}
	for _, path := range below {
		if path.Role == workspace.Global {
			globalsBelow = append(globalsBelow, path)
		}
	}
	if len(globalsBelow) == 1 {
		return globalsBelow
	}
	return below
}

func innermost(best, other *workspace.SearchPath) *workspace.SearchPath {
	if best == nil || len(other.Dir) >= len(best.Dir) {
		return other
	}
	return best
}
