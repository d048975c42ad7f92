package session

import (
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"ocvet/internal/settings"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// Snapshot is the files and the settings of one side of a change.
type Snapshot struct {
	Tree     *workspace.Tree
	Settings *settings.Settings
}

// Close releases what the snapshot holds open. It may be nil.
func (s *Snapshot) Close() {
	if s != nil && s.Tree != nil {
		_ = s.Tree.Close() // it was only read
	}
}

func (o Opener) openSide(side Side) (*Snapshot, error) {
	o.StacksSubfolder = true
	tree, chosen, err := o.read(side.Open, side.Dir)
	return &Snapshot{Tree: tree, Settings: chosen}, err
}

// OpenBase opens the old side of a change. The caller closes it, even with an error.
func (o Opener) OpenBase(side Side) (*Snapshot, error) {
	base, err := o.openSide(side)
	if _, mistaken := errors.AsType[*settings.Error](err); mistaken {
		return base, nil // the change may be what mends the settings
	}
	return base, err
}

// Compare opens two sides, and visits each pair of setups in each reading. Only one pair is held at
// a time. The old side's settings hold for both, so that a change cannot hide itself. It returns the
// submodules that have changed, and could not be searched for setups of their own.
func (o Opener) Compare(old, current Side, visit func(Pair)) (notRead []Submodule, err error) {
	r := &reader{opener: o, skipsUnchanged: true}
	r.visit = func(pair Pair) {
		visit(pair)
		// A thousand projects' rule lists would fill the memory.
		pair.Before.Loader().ForgetAgents()
		pair.After.Loader().ForgetAgents()
	}
	err = r.open(old, current)
	defer r.was.Close()
	defer r.now.Close()
	if err != nil {
		return nil, err
	}
	r.was.Tree = r.was.Tree.LeavingOutAs(r.now.Tree)
	c := r.discover(*r.was.Settings)
	if unreadable := slices.Concat(c.before.Unreadable, c.after.Unreadable); len(unreadable) > 0 {
		return nil, o.unsearched(unreadable[0].Path)
	}
	c.visitChange()
	return c.changedSubmodules(), nil
}

// Submodule is one that has changed, and whose files are not here.
type Submodule struct {
	Name string
	At   source.Span
}

func (c *comparison) changedSubmodules() []Submodule {
	var changed []Submodule
	tree := c.after.Tree
	for _, now := range c.after.discovery.Submodules {
		if c.before.Tree.Unseen(c.before.samePlace(c.after, now.Real)) != tree.Unseen(now.Real) {
			changed = append(changed, Submodule{Name: tree.Shown(now.Real), At: tree.Stub(now).Start()})
		}
	}
	return changed
}

func (r *reader) open(old, current Side) error {
	var opening errgroup.Group
	opening.Go(func() (err error) {
		r.was, err = r.opener.OpenBase(old)
		return err
	})
	opening.Go(func() (err error) {
		r.now, err = r.opener.openSide(current)
		return err
	})
	return opening.Wait()
}

func (o Opener) unsearched(dir string) error {
	return fmt.Errorf("%s could not be searched", o.FromHere(dir))
}
