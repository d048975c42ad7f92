package view

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"ocvet/internal/host"
	"ocvet/internal/settings"
	"ocvet/internal/workspace"
)

// Pair is one setup before and after a change.
type Pair struct{ Before, After *host.Setup }

// pair loads two views that have only been discovered, with one generation for
// both, and matches their setups by folder.
func pair(before, after *View) []Pair {
	if after.choice = before.choice; before.choice.Generation == nil {
		var dialects [2]host.Dialects
		both(before, after, func(side int, v *View) {
			for _, site := range v.layout.Sites {
				dialects[side] = dialects[side].And(v.loader.Dialects(site))
			}
		})
		before.choice = dialects[0].And(dialects[1]).Choose()
		after.choice = before.choice
	}
	both(before, after, func(_ int, v *View) { v.Load() })

	var pairs []Pair
	for _, s := range after.Setups {
		pairs = append(pairs, Pair{before.counterpart(after, s), s})
	}
	for _, s := range before.Setups {
		if !slices.ContainsFunc(pairs, func(p Pair) bool { return p.Before == s }) {
			pairs = append(pairs, Pair{s, after.counterpart(before, s)})
		}
	}
	return pairs
}

func both(before, after *View, do func(side int, v *View)) {
	var other sync.WaitGroup
	other.Go(func() { do(0, before) })
	do(1, after)
	other.Wait()
}

// counterpart returns what OpenCode would load in the place of another view's setup.
func (v *View) counterpart(other *View, s *host.Setup) *host.Setup {
	relative, _ := workspace.Relative(other.Tree.Root, s.Site.Dir)
	dir := filepath.Join(v.Tree.Root, relative)
	for _, own := range v.Setups {
		if own.Site.Dir == dir && own.Site.Role == s.Site.Role {
			return own
		}
	}
	if own := v.globals(); s.Site.Role == workspace.Global && len(own) == 1 && len(other.globals()) == 1 {
		return own[0] // it has moved
	}
	if s.Site.Role == workspace.Project || slices.ContainsFunc(v.Setups, func(own *host.Setup) bool { return own.Site.Dir == dir }) {
		return v.load(v.layout.SiteAt(dir))
	}
	return v.Defaults()
}

func (v *View) globals() []*host.Setup {
	return slices.DeleteFunc(slices.Clone(v.Setups), func(s *host.Setup) bool { return s.Site.Role != workspace.Global })
}

// Side is a folder, on the disk or in a revision.
type Side struct {
	Open Source
	Dir  string
}

// SideNamed returns the revision of the repository at root that has the name,
// else the folder.
func SideNamed(name, root string) Side {
	if workspace.At(name).Kind == workspace.Dir && !workspace.IsRevision(root, name) {
		return Side{workspace.OpenFolder, name}
	}
	return Side{Revision(name), root}
}

// Revision returns the source of a git revision.
func Revision(name string) Source {
	return func(dir string) (*workspace.Tree, error) { return workspace.OpenRevision(dir, name) }
}

// Compare opens two sides. The old side's settings hold for both, so that a
// change cannot hide itself. The caller closes the trees with the function.
func (o Opener) Compare(old, current Side) (pairs []Pair, done func(), err error) {
	var trees [2]*workspace.Tree
	var chosen [2]*settings.Settings
	done = func() {
		for _, tree := range trees {
			if tree != nil {
				_ = tree.Close() // it was only read
			}
		}
	}
	var opening errgroup.Group
	for i, side := range []Side{old, current} {
		opening.Go(func() (err error) {
			trees[i], chosen[i], err = o.Read(side.Open, side.Dir)
			if _, mistaken := errors.AsType[*settings.Error](err); mistaken && i == 0 {
				return nil // the change may be what mends them
			}
			return err
		})
	}
	if err := opening.Wait(); err != nil {
		return nil, done, err
	}
	var views [2]*View
	for i, tree := range trees {
		shared := *chosen[0]
		shared.Dir, shared.Globals = chosen[i].Dir, slices.Concat(chosen[0].Globals, chosen[1].Globals)
		// A global folder may be on one side only, which is the only error here.
		views[i], _ = o.Discover(tree, &shared)
		if unreadable := views[i].Unreadable; len(unreadable) > 0 {
			return nil, done, fmt.Errorf("%s could not be searched", workspace.FromHere(unreadable[0].Path))
		}
	}
	return pair(views[0], views[1]), done, nil
}
