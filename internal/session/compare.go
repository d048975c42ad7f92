package session

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"ocvet/internal/opencode"
	"ocvet/internal/settings"
	"ocvet/internal/workspace"
)

// Pair is one setup before and after a change.
type Pair struct {
	Before, After *opencode.Setup
	// Assumption is zero for the likeliest reading of the files.
	Assumption Assumption
}

// Assumption is a less likely reading that the old side does not rule out. Access
// must not widen under any, or a change could pass by altering what is guessed.
type Assumption struct {
	// Generation is set if that generation reads both sides.
	Generation *opencode.Generation
	// NotInstalled is a new folder that may only look global.
	NotInstalled string
	// PlainNames is set if no dotfile manager installs the files, as none did before.
	PlainNames bool
	// OldLists is set if the new files are installed under the old side's ignore lists and chezmoi source.
	OldLists bool
	// NewSource is set for what chezmoi installs from each side, where it has turned to another folder.
	NewSource bool
}

// Compare opens two sides, and visits each pair of setups. Only one pair is held at
// a time. The old side's settings hold for both, so that a change cannot hide itself.
func (o Opener) Compare(old, current Side, visit func(Pair)) error {
	var was, now openSide
	defer was.close()
	defer now.close()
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
		return err
	}
	c, err := o.newComparison(was, now, *was.settings)
	if err != nil {
		return err
	}
	for _, paths := range pairPaths(c.before, c.after) {
		c.visitLayouts(paths, visit)
	}
	c.visitNewSource(visit)
	if c.gainsDotfileManager() {
		if err := o.visitPlainNames(c, was, now, visit); err != nil {
			return err
		}
	}
	if now.tree.MarksDiffer(was.tree) {
		return o.visitOldLists(was, now, visit)
	}
	return nil
}

// openSide is a side that is being read.
type openSide struct {
	tree     *workspace.Tree
	settings *settings.Settings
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

// comparison is two sides whose setups have been found.
type comparison struct {
	before, after *Session
	// declared is the generation that the new side's own settings name, or nil.
	declared *opencode.Generation
	loader   *pairLoader
}

func (o Opener) newComparison(was, now openSide, chosen settings.Settings) (*comparison, error) {
	before, err := o.discoverSide(was.tree, chosen)
	if err != nil {
		return nil, err
	}
	// What was a global folder stays one, whatever it looks like now.
	chosen.Globals = slices.Concat(chosen.Globals, before.globalFolders(before.Settings.Dir))
	if now.tree.Root != was.tree.Root {
		chosen.Dir = now.settings.Dir
	}
	after, err := o.discoverSide(now.tree, chosen)
	if err != nil {
		return nil, err
	}
	loader := newPairLoader(before, after)
	return &comparison{before: before, after: after, declared: now.settings.Host, loader: loader}, nil
}

func (o Opener) discoverSide(tree *workspace.Tree, chosen settings.Settings) (*Session, error) {
	// A global folder may be on one side only, which is the only error here.
	s, _ := o.Discover(tree, &chosen)
	if len(s.Unreadable) > 0 {
		return nil, fmt.Errorf("%s could not be searched", o.FromHere(s.Unreadable[0].Path))
	}
	return s, nil
}

// visitLayouts visits two search paths with and without the global folders that are new.
func (c *comparison) visitLayouts(paths pathPair, visit func(Pair)) {
	c.visitReadings(paths, Assumption{}, visit)
	if without, folder := c.withoutNewGlobals(paths); without != nil {
		paths.after = without
		c.visitReadings(paths, Assumption{NotInstalled: folder.Path}, visit)
	}
}

// visitReadings visits two search paths as each generation that may read them.
func (c *comparison) visitReadings(paths pathPair, assumption Assumption, visit func(Pair)) {
	for i, r := range c.readingsOf(paths) {
		pair := c.loader.load(paths, r)
		pair.Assumption = assumption
		if i > 0 {
			if pair.Before.Fatal() != nil || pair.After.Fatal() != nil {
				continue // nobody runs that generation on these files
			}
			pair.Assumption.Generation = r.after.Generation
		}
		visit(pair)
	}
}

func (c *comparison) readingsOf(paths pathPair) []reading {
	if c.before.opener.Host != nil {
		return []reading{bothAs(c.before.choice)}
	}
	pinned := c.before.Settings.Host
	was := cluesIn(c.before.loader, paths.before, pinned)
	now := cluesIn(c.after.loader, paths.after, cmp.Or(c.declared, pinned))
	return readings(was, now)
}
