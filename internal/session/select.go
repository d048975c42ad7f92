package session

import (
	"errors"
	"fmt"
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/words"
	"ocvet/internal/workspace"
)

// One returns the setup that a path in a repository stands for: the one at or
// above it, else the only global one.
func (o Opener) One(path string) (*opencode.Setup, error) {
	target, err := workspace.RealPath(path)
	if err != nil {
		return nil, err
	}
	root := workspace.FolderFor(target)
	v, err := o.Repo(root)
	// A project inside a repository is stacked on what lies around it.
	if top := workspace.GitRoot(root); err == nil && len(v.globals()) == 0 && top != "" && top != root {
		v, err = o.Repo(top)
	}
	if err != nil {
		return nil, err
	}
	if len(v.Unreadable) > 0 {
		return nil, fmt.Errorf("%s could not be searched", workspace.FromHere(v.Unreadable[0].Path))
	}
	var above *opencode.Setup
	var below []*opencode.Setup
	for _, s := range v.Setups {
		if _, inside := workspace.Relative(s.SearchPath.Dir, target); inside && (above == nil || len(s.SearchPath.Dir) >= len(above.SearchPath.Dir)) {
			above = s
		} else if _, inside := workspace.Relative(target, s.SearchPath.Dir); inside {
			below = append(below, s)
		}
	}
	globals := slices.DeleteFunc(slices.Clone(below), func(s *opencode.Setup) bool { return s.SearchPath.Role != workspace.Global })
	switch {
	case above != nil && (above.SearchPath.Dir == target || len(below) == 0):
		return above, nil
	case len(globals) == 1:
		return globals[0], nil
	case len(below) == 1:
		return below[0], nil
	case len(below) == 0:
		return nil, fmt.Errorf("%s: %w", path, ErrNothing)
	}
	var dirs []string
	for _, s := range below {
		dirs = append(dirs, workspace.FromHere(s.SearchPath.Dir))
	}
	return nil, fmt.Errorf("%s holds several setups; give --repo one of %s", path, words.List(dirs))
}

// ErrNothing is the error of a path that holds no setup.
var ErrNothing = errors.New("no OpenCode config, agent or skill was found")
