// Package pullrequest finds the two sides of a pull request on a GitHub runner.
package pullrequest

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"ocvet/internal/access"
	"ocvet/internal/session"
	"ocvet/internal/settings"
	"ocvet/internal/workspace"
)

// Change is a pull request, or a group of them in a merge queue.
type Change struct {
	// Proposed holds the files as they would be. It is the disk, unless the job has checked out the base.
	Proposed session.Source

	opener     session.Opener
	repository *workspace.Repository
	// base is the commit that it goes into, and fork the one that it is compared with.
	// They differ only where the proposed files are a branch that was not merged with the base.
	base, fork string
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
	c := &Change{Proposed: session.Disk, opener: opener, repository: opener.GitIn(dir)}
	proposed := "HEAD"
	if opener.Getenv("GITHUB_EVENT_NAME") == "pull_request_target" && !c.checkoutHolds(e.head) {
		var err error
		proposed, err = c.fetchProposed(e)
		if err != nil {
			return nil, fmt.Errorf("the checkout is the base, and the pull request could not be fetched: %w", err)
		}
		c.Proposed = session.Revision(proposed)
	}
	c.findBase(e, branch, proposed)
	return c, nil
}

func (c *Change) findBase(e event, branch, proposed string) {
	// The event's base can lag behind the one that the merge was made with.
	mergedWith := c.mergedWith(proposed, e.head)
	var err error
	if id := cmp.Or(mergedWith, e.base); id != "" {
		c.base, err = c.obtain(id, id)
	} else {
		c.base, err = c.obtain("refs/remotes/origin/"+branch, "refs/heads/"+branch)
	}
	if err != nil {
		c.err = fmt.Errorf("the base of the pull request could not be fetched; check out with fetch-depth: 0: %w", err)
		return
	}
	// A shallow checkout has too little history for a fork.
	c.fork = cmp.Or(c.ask("merge-base", c.base, proposed), c.base)
}

// checkoutHolds reports whether the checkout has the pull request's commits in it.
func (c *Change) checkoutHolds(head string) bool {
	return head != "" && (c.mergedWith("HEAD", head) != "" || c.ask("merge-base", head, "HEAD") == head)
}

// fetchProposed returns the pull request's merge commit if that is up to date, else its head.
// Its files are only ever read from git's objects.
func (c *Change) fetchProposed(e event) (string, error) {
	if e.head == "" {
		return "", errors.New("the event names no head commit")
	}
	merge, err := c.fetch(fmt.Sprintf("refs/pull/%d/merge", e.number))
	if err == nil && c.mergedWith(merge, e.head) != "" {
		return merge, nil
	}
	return c.obtain(e.head, e.head)
}

// mergedWith returns the first parent of a commit whose second is the head, else "".
func (c *Change) mergedWith(commit, head string) string {
	// The commit itself names its parents even where a shallow checkout lacks them.
	header, _, _ := strings.Cut(c.ask("cat-file", "commit", commit), "\n\n")
	var parents []string
	for line := range strings.SplitSeq(header, "\n") {
		if id, isParent := strings.CutPrefix(line, "parent "); isParent {
			parents = append(parents, id)
		}
	}
	if len(parents) != 2 || parents[1] != head {
		return ""
	}
	return parents[0]
}

// obtain returns a revision that the checkout has under a name, or else fetches it under its name at origin.
func (c *Change) obtain(name, atOrigin string) (string, error) {
	if c.opener.IsRevision(c.repository.Top, name) {
		return name, nil
	}
	return c.fetch(atOrigin)
}

func (c *Change) fetch(name string) (id string, err error) {
	args := []string{"--no-tags", "--no-recurse-submodules"}
	if c.ask("rev-parse", "--is-shallow-repository") == "true" {
		args = append(args, "--depth=1")
	}
	if err := c.repository.Fetch(append(args, "origin", name)...); err != nil {
		return "", err
	}
	return c.ask("rev-parse", "FETCH_HEAD"), nil
}

// ask returns git's answer, or "" if it has none.
func (c *Change) ask(args ...string) string {
	out, _ := c.repository.Git(c.repository.Top, args...)
	return strings.TrimSpace(out)
}

// Diff compares a folder as proposed with the same folder before the change.
func (c *Change) Diff(dir string) (*access.Diff, error) {
	if c.err != nil {
		return nil, c.err
	}
	before := session.Side{Open: session.Revision(c.fork), Dir: dir}
	return access.Between(c.opener, before, session.Side{Open: c.Proposed, Dir: dir})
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
