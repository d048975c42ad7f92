package pullrequest

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"ocvet/internal/workspace"
)

// findBase trusts the event's base last, since it can lag behind the branch.
func (c *Change) findBase(branch, proposed string) {
	if parent := c.mergedWith(proposed); parent != "" {
		c.compareWith(parent, proposed, "")
		return
	}
	if tip := c.tipOf(branch); tip != "" {
		c.compareWith(tip, proposed, c.event.head)
		if isMergedAlready := c.fork == c.event.head; !isMergedAlready || c.event.base == "" {
			return
		}
	}
	c.compareWith(cmp.Or(c.event.base, "refs/heads/"+branch), proposed, c.event.head)
}

// tipOf returns the newest commit of a branch at origin, or "" if that cannot be had.
func (c *Change) tipOf(branch string) string {
	if branch == "" {
		return ""
	}
	if tip, err := c.fetch("refs/heads/" + branch); err == nil {
		return tip
	}
	return c.ask("rev-parse", "--verify", "--quiet", "refs/remotes/origin/"+branch)
}

// compareWith sets the base, and the commit where the proposed files fork from it.
// The head is given if they are a branch that was not merged with the base.
func (c *Change) compareWith(base, proposed, head string) {
	var err error
	c.err = nil
	c.base, err = c.obtain(base)
	if err != nil {
		c.err = fmt.Errorf("the base of the pull request could not be fetched; check out with fetch-depth: 0: %w", err)
		return
	}
	// A shallow checkout of the branch alone has too little history to show where it forked.
	if head != "" && c.isShallow() && c.ask("merge-base", c.base, proposed) == "" {
		_ = c.fetchPlainly("--unshallow", "origin", c.base, head) // a failure leaves no fork
	}
	// Without the fork, what the base has added since looks removed, which errs on the safe side.
	c.fork = cmp.Or(c.ask("merge-base", c.base, proposed), c.base)
}

func (c *Change) isShallow() bool { return c.ask("rev-parse", "--is-shallow-repository") == "true" }

// isCheckedOut reports whether the checkout is the pull request's head, or its merge with the base. Another
// branch may hold the same commits, and have undone them or merged them into something else.
func (c *Change) isCheckedOut() bool {
	isMerge := c.event.base != "" && c.mergedWith("HEAD") == c.event.base
	return c.event.head != "" && (isMerge || c.ask("rev-parse", "HEAD") == c.event.head)
}

// fetchProposed returns the pull request's merge commit if that is up to date, else its head.
// Its files are only ever read from git's objects.
func (c *Change) fetchProposed() (string, error) {
	if c.event.group != "" {
		return c.obtain(c.event.group)
	}
	if c.event.head == "" {
		return "", errors.New("the event names no head commit")
	}
	if merge, _ := c.fetchMerge(); merge != "" {
		return merge, nil
	}
	return c.obtain(c.event.head)
}

// fetchMerge returns the pull request's merge commit and what its head was merged with,
// or "" for both if there is none that is up to date.
func (c *Change) fetchMerge() (merge, parent string) {
	merge, err := c.fetch(fmt.Sprintf("refs/pull/%d/merge", c.event.number))
	if err != nil {
		return "", ""
	}
	parent = c.mergedWith(merge)
	if parent == "" {
		return "", ""
	}
	return merge, parent
}

// hasOnlyTheBase reports whether the checkout holds no commit of the change.
func (c *Change) hasOnlyTheBase() bool {
	checkout := c.ask("rev-parse", "HEAD")
	proposed := cmp.Or(c.event.group, c.event.head)
	isBase := checkout == c.event.base || c.err == nil && checkout == c.ask("rev-parse", c.fork)
	if proposed == "" || checkout == proposed || !isBase || c.event.merged {
		return false
	}
	if workspace.At(c.opener.Abs(c.opener.Getenv("GITHUB_WORKSPACE"))).Real == c.repository.Top {
		return true
	}
	_, err := c.obtain(c.event.base) // which a checkout of some other repository cannot have
	return err == nil
}

// mergeOfBranch is for a checkout of the branch alone, whose rules can beat those that the base has gained
// since. It returns the merge and what that was merged with, or "" for both.
func (c *Change) mergeOfBranch() (merge, parent string) {
	if c.proposed != "" || c.ask("rev-parse", "HEAD") != c.event.head {
		return "", ""
	}
	merge, parent = c.fetchMerge()
	if merge == "" {
		return "", ""
	}
	parent, err := c.obtain(parent)
	if err != nil {
		return "", ""
	}
	return merge, parent
}

// mergedWith returns the first parent of a commit whose second is the head, else "".
func (c *Change) mergedWith(commit string) string {
	// The commit itself names its parents even where a shallow checkout lacks them.
	header, _, _ := strings.Cut(c.ask("cat-file", "commit", commit), "\n\n")
	var parents []string
	for line := range strings.SplitSeq(header, "\n") {
		if id, isParent := strings.CutPrefix(line, "parent "); isParent {
			parents = append(parents, id)
		}
	}
	if len(parents) != 2 || parents[1] != c.event.head {
		return ""
	}
	return parents[0]
}

// obtain returns a revision, which it fetches if the checkout lacks it.
func (c *Change) obtain(name string) (string, error) {
	if c.opener.IsRevision(c.repository.Top, name) {
		return name, nil
	}
	return c.fetch(name)
}

func (c *Change) fetch(name string) (id string, err error) {
	args := []string{"origin", name}
	if c.isShallow() {
		args = append(args, "--depth=1")
	}
	if err := c.fetchPlainly(args...); err != nil {
		return "", err
	}
	return c.ask("rev-parse", "FETCH_HEAD"), nil
}

func (c *Change) fetchPlainly(args ...string) error {
	return c.repository.Fetch(append([]string{"--no-tags", "--no-recurse-submodules"}, args...)...)
}

// ask returns git's answer, or "" if it has none.
func (c *Change) ask(args ...string) string {
	out, _ := c.repository.Git(c.repository.Top, args...)
	return strings.TrimSpace(out)
}
