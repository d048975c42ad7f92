package session

import (
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	"ocvet/internal/opencode"
	"ocvet/internal/settings"
	"ocvet/internal/workspace"
)

// Pair is one setup before and after a change.
type Pair struct{ Before, After *opencode.Setup }

// Side is a folder, on the disk or in a revision.
type Side struct {
	Open Source
	Dir  string
}

// SideNamed returns the revision of the repository at root that has the name,
// else the folder.
func (o Opener) SideNamed(name, root string) Side {
	if workspace.At(o.Abs(name)).Kind == workspace.Dir && !o.IsRevision(root, name) {
		return Side{Open: Disk, Dir: name}
	}
	return Side{Open: Revision(name), Dir: root}
}

// Revision returns the source of a git revision.
func Revision(name string) Source {
	return func(env workspace.Environment, dir string) (*workspace.Tree, error) {
		return env.OpenRevision(dir, name)
	}
}

// openSide is a side that is being read.
type openSide struct {
	tree     *workspace.Tree
	settings *settings.Settings
}

// Compare opens two sides. The old side's settings hold for both, so that a
// change cannot hide itself. The caller closes the trees with the function.
func (o Opener) Compare(old, current Side) (pairs []Pair, done func(), err error) {
	var was, now openSide
	done = func() {
		was.close()
		now.close()
	}
	var opening errgroup.Group
	opening.Go(func() error {
		err := was.open(o, old)
		if _, mistaken := errors.AsType[*settings.Error](err); mistaken {
			return nil // the change may be what mends them
		}
		return err
	})
	opening.Go(func() error { return now.open(o, current) })
	if err := opening.Wait(); err != nil {
		return nil, done, err
	}
	before, err := was.discover(o, was)
	if err != nil {
		return nil, done, err
	}
	after, err := now.discover(o, was)
	if err != nil {
		return nil, done, err
	}
	return pairSetups(before, after), done, nil
}

func (s *openSide) open(o Opener, side Side) (err error) {
	s.tree, s.settings, err = o.Read(side.Open, side.Dir)
	return err
}

func (s *openSide) close() {
	if s.tree != nil {
		_ = s.tree.Close() // it was only read
	}
}

// discover finds the side's search paths under the settings of the base.
func (s *openSide) discover(o Opener, base openSide) (*Session, error) {
	chosen := *base.settings
	if s.tree.Root != base.tree.Root {
		chosen.Dir = s.settings.Dir
	}
	// A global folder may be on one side only, which is the only error here.
	session, _ := o.Discover(s.tree, &chosen)
	if len(session.Unreadable) > 0 {
		return nil, fmt.Errorf("%s could not be searched", s.tree.FromHere(session.Unreadable[0].Path))
	}
	return session, nil
}
