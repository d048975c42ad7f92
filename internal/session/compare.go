package session

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"ocvet/internal/opencode"
	"ocvet/internal/settings"
	"ocvet/internal/workspace"
)

// Pair is one setup before and after a change.
type Pair struct{ Before, After *opencode.Setup }

// pair matches the sites of two views by folder, and loads each pair with one generation.
func pair(before, after *Session) []Pair {
	var sites [][2]*workspace.SearchPath
	for _, site := range after.layout.Sites {
		sites = append(sites, [2]*workspace.SearchPath{before.counterpart(after, site), site})
	}
	for _, site := range before.layout.Sites {
		if !slices.ContainsFunc(sites, func(pair [2]*workspace.SearchPath) bool { return pair[0] == site }) {
			sites = append(sites, [2]*workspace.SearchPath{site, after.counterpart(before, site)})
		}
	}
	pairs := make([]Pair, len(sites))
	for i, two := range sites {
		two = [2]*workspace.SearchPath{before.stackedLike(after, two[0], two[1]), after.stackedLike(before, two[1], two[0])}
		choice := before.choice
		if choice.Generation == nil {
			var dialects [2]opencode.Dialects
			both(before, after, func(side int, v *Session) { dialects[side] = v.loader.Dialects(two[side]) })
			choice = dialects[0].And(dialects[1]).Choose()
		}
		var setups [2]*opencode.Setup
		both(before, after, func(side int, v *Session) { setups[side] = v.loader.Load(two[side], choice) })
		pairs[i] = Pair{setups[0], setups[1]}
	}
	return pairs
}

func both(before, after *Session, do func(side int, v *Session)) {
	var other sync.WaitGroup
	other.Go(func() { do(0, before) })
	do(1, after)
	other.Wait()
}

// counterpart returns what OpenCode would load in the place of another view's site.
func (v *Session) counterpart(other *Session, site *workspace.SearchPath) *workspace.SearchPath {
	dir := v.samePlace(other, site.Dir)
	if own := v.siteAt(dir, site.Role); own != nil {
		return own
	}
	if own := v.globals(); site.Role == workspace.Global && len(own) == 1 && len(other.globals()) == 1 {
		return own[0] // it has moved
	}
	if site.Role == workspace.Project || v.siteAt(dir, workspace.Project) != nil {
		return v.layout.SiteAt(dir)
	}
	return v.layout.DefaultSite()
}

// stackedLike keeps a project on the global folder that it has in the other
// view. A second global folder hides which is installed, but changes nothing.
func (v *Session) stackedLike(other *Session, own, theirs *workspace.SearchPath) *workspace.SearchPath {
	if own.Role != workspace.Project || len(own.Globals) > 0 || len(theirs.Globals) == 0 {
		return own
	}
	stacked := *own
	if global := v.siteAt(v.samePlace(other, theirs.Globals[0].Real), workspace.Global); global != nil {
		stacked.Globals, stacked.Homes = global.Globals, global.Homes
	}
	return &stacked
}

func (v *Session) samePlace(other *Session, path string) string {
	relative, _ := workspace.Relative(other.Tree.Root, path)
	return filepath.Join(v.Tree.Root, relative)
}

func (v *Session) siteAt(dir string, role workspace.Role) *workspace.SearchPath {
	for _, site := range v.layout.Sites {
		if site.Dir == dir && site.Role == role {
			return site
		}
	}
	return nil
}

func (v *Session) globals() []*workspace.SearchPath {
	return slices.DeleteFunc(slices.Clone(v.layout.Sites), func(site *workspace.SearchPath) bool { return site.Role != workspace.Global })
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
	var views [2]*Session
	for i, tree := range trees {
		shared := *chosen[0]
		if trees[0].Root != tree.Root {
			shared.Dir = chosen[i].Dir
		}
		// A global folder may be on one side only, which is the only error here.
		views[i], _ = o.Discover(tree, &shared)
		if unreadable := views[i].Unreadable; len(unreadable) > 0 {
			return nil, done, fmt.Errorf("%s could not be searched", workspace.FromHere(unreadable[0].Path))
		}
	}
	return pair(views[0], views[1]), done, nil
}
