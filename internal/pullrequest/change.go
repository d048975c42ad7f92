// Package pullrequest finds the two sides of a pull request on a GitHub runner.
package pullrequest

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"ocvet/internal/access"
	"ocvet/internal/session"
	"ocvet/internal/settings"
	"ocvet/internal/workspace"
)

// Change is a pull request, or a group of them in a merge queue.
type Change struct {
	// Proposed holds the files as they would be. It is the disk, unless the job has checked out something else.
	Proposed session.Source
	// OnDisk is set if it is the disk.
	OnDisk bool

	opener     session.Opener
	repository *workspace.Repository
	// base is the commit that it goes into, and fork the one that it is compared with.
	// They differ only where the proposed files are a branch that was not merged with the base.
	base, fork string
	// merged, if it is set, holds that branch as it would be merged. The fork is then what it was merged with.
	merged session.Source
	// err is why the base is not at hand.
	err error
}

// Find returns the change that the job runs for, or nil for an event that has none. The folder
// is in the checkout. What a shallow one lacks is fetched.
func Find(opener session.Opener, dir string) (*Change, error) {
	e := readEvent(opener.Getenv("GITHUB_EVENT_PATH"))
	branch := opener.Getenv("GITHUB_BASE_REF")
	if e.base == "" && branch == "" {
		return nil, nil
	}
	c := &Change{Proposed: session.Disk, OnDisk: true, opener: opener, repository: opener.GitIn(dir)}
	isTarget := opener.Getenv("GITHUB_EVENT_NAME") == "pull_request_target"
	if !isTarget || c.isCheckedOut(e) {
		c.findBase(e, branch, "HEAD")
		if !c.hasOnlyTheBase(e) {
			c.preferMerge(e)
			return c, nil
		}
	}
	proposed, err := c.fetchProposed(e)
	if err != nil {
		return nil, fmt.Errorf("the checkout is not the pull request, which could not be fetched: %w", err)
	}
	c.Proposed = session.Revision(proposed)
	c.OnDisk = false
	c.findBase(e, branch, proposed)
	return c, nil
}

// Diff compares a folder as proposed with the same folder before the change.
func (c *Change) Diff(dir string) (*access.Diff, error) {
	if c.err != nil {
		return nil, c.err
	}
	before := session.Side{Open: session.Revision(c.fork), Dir: dir}
	after := session.Side{Open: c.Proposed, Dir: dir}
	if c.merged != nil {
		after.Open = c.merged
	}
	return access.Between(c.opener, before, after)
}

// OpenBase opens a folder in the base. It returns nil if the base is not at hand,
// so that a policy must hold in every reading.
func (c *Change) OpenBase(dir string) *session.Snapshot {
	if c.err != nil {
		return nil
	}
	base, err := c.opener.OpenBase(session.Side{Open: session.Revision(c.base), Dir: dir})
	if err != nil { // Diff reports it
		base.Close()
		return nil
	}
	return base
}

// Policy reads a policy file: from the base if the file lies in the repository,
// so that the pull request cannot weaken it. One that the base lacks is new.
func (c *Change) Policy(path string) (*settings.Settings, error) {
	fromTop, inside := c.locate(path)
	if !inside {
		return c.opener.ReadPolicy(path)
	}
	if c.err != nil {
		return nil, c.err
	}
	policy, err := c.opener.ReadPolicyIn(session.Revision(c.base), c.repository.Top, fromTop)
	if errors.Is(err, fs.ErrNotExist) {
		// The pull request has no part in this disk, so the job itself has put the file there.
		if !c.OnDisk && workspace.At(c.opener.Abs(path)).Kind == workspace.File {
			return c.opener.ReadPolicy(path)
		}
		return c.opener.ReadPolicyIn(c.Proposed, c.repository.Top, fromTop)
	}
	if err != nil {
		return nil, fmt.Errorf("in the base revision, %w", err)
	}
	return policy, nil
}

// locate finds a path in the repository. It follows links only above the
// repository's top, since those below are the pull request's to change.
func (c *Change) locate(path string) (fromTop string, inside bool) {
	path = c.opener.Abs(path)
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if workspace.At(dir).Real == c.repository.Top {
			fromTop, inside = workspace.Relative(dir, path)
		}
	}
	return fromTop, inside
}
