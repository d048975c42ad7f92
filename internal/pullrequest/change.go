// Package pullrequest finds the two sides of a pull request on a GitHub runner.
package pullrequest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"ocvet/internal/access"
	"ocvet/internal/session"
	"ocvet/internal/settings"
	"ocvet/internal/workspace"
)

// Change is a pull request, or a group of them in a merge queue.
type Change struct {
	event      event
	opener     session.Opener
	repository *workspace.Repository
	// base is the commit that it goes into, and fork the one that it is compared with.
	// They differ only where the proposed files are a branch that was not merged with the base.
	base, fork string
	// proposed is the commit that holds the files as they would be, or "" if the disk does.
	proposed string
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
	c := &Change{event: e, opener: opener, repository: opener.GitIn(dir)}
	isTarget := opener.Getenv("GITHUB_EVENT_NAME") == "pull_request_target"
	if !isTarget || c.isCheckedOut() {
		c.findBase(branch, "HEAD")
		if !c.hasOnlyTheBase() {
			return c, nil
		}
	}
	var err error
	c.proposed, err = c.fetchProposed()
	if err != nil {
		return nil, fmt.Errorf("the checkout is not the pull request, which could not be fetched: %w", err)
	}
	c.findBase(branch, c.proposed)
	return c, c.makeFolder(dir)
}

// makeFolder makes a folder that the pull request adds, since git reads a revision only from one that is there.
func (c *Change) makeFolder(dir string) error {
	fromTop, inside := workspace.Relative(c.repository.Top, dir)
	isMissing := inside && workspace.At(dir).Kind == workspace.Missing
	if !isMissing || c.ask("cat-file", "-t", c.proposed+":"+filepath.ToSlash(fromTop)) != "tree" {
		return nil
	}
	return os.MkdirAll(dir, 0o750)
}

// Proposed returns the source of the files as they would be. It is the disk, unless the job has checked out
// something else.
func (c *Change) Proposed() session.Source {
	if c.proposed == "" {
		return session.Disk
	}
	return session.Revision(c.proposed)
}

// Diff compares a folder as proposed with the same folder before the change.
func (c *Change) Diff(dir string) (*access.Diff, error) {
	if c.err != nil {
		return nil, c.err
	}
	diff, err := c.compare(c.fork, c.Proposed(), dir)
	if err != nil || diff.Widened() {
		return diff, err
	}
	if merge, parent := c.mergeOfBranch(); merge != "" {
		if merged, err := c.compare(parent, session.Revision(merge), dir); err != nil || merged.Widened() {
			return merged, err
		}
	}
	return diff, nil
}

func (c *Change) compare(before string, after session.Source, dir string) (*access.Diff, error) {
	old := session.Side{Open: session.Revision(before), Dir: dir}
	return access.Between(c.opener, old, session.Side{Open: after, Dir: dir})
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
		if c.isPutThereByJob(fromTop) {
			return c.opener.ReadPolicy(path)
		}
		return c.opener.ReadPolicyIn(c.Proposed(), c.repository.Top, fromTop)
	}
	if err != nil {
		return nil, fmt.Errorf("in the base revision, %w", err)
	}
	return policy, nil
}

// isPutThereByJob reports whether a file is on the disk, with no link on the way, and git does not track it.
func (c *Change) isPutThereByJob(fromTop string) bool {
	file := workspace.At(filepath.Join(c.repository.Top, fromTop))
	return file.Kind == workspace.File && file.Real == file.Path && c.ask("ls-files", "--", fromTop) == ""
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
