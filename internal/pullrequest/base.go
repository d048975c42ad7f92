// Package pullrequest reads the base of a pull request on a GitHub runner.
package pullrequest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"ocvet/internal/access"
	"ocvet/internal/session"
	"ocvet/internal/settings"
	"ocvet/internal/workspace"
)

// Base is the commit that a pull request is compared with.
type Base struct {
	opener     session.Opener
	repository *workspace.Repository
	id         string
	// err is why it is not in the checkout.
	err error
}

// FindBase returns the base of the pull request that the job runs for, or nil for any
// other event. The folder is in the checkout. A shallow one lacks the base, so it is fetched.
func FindBase(opener session.Opener, dir string) *Base {
	base := &Base{opener: opener, repository: opener.GitIn(dir), id: baseInEvent(opener.Getenv("GITHUB_EVENT_PATH"))}
	wanted := base.id
	if base.id == "" {
		branch := opener.Getenv("GITHUB_BASE_REF")
		if branch == "" {
			return nil
		}
		base.id = "refs/remotes/origin/" + branch
		wanted = "refs/heads/" + branch
	}
	if !opener.IsRevision(base.repository.Top, base.id) {
		base.fetch(wanted)
	}
	return base
}

// baseInEvent returns the commit that the event's file names, or "".
func baseInEvent(path string) string {
	var event struct {
		PullRequest struct {
			Base struct{ SHA string }
		} `json:"pull_request"`
	}
	data, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(data, &event) != nil {
		return ""
	}
	return regexp.MustCompile(`^[0-9a-f]{40,64}$`).FindString(event.PullRequest.Base.SHA)
}

func (b *Base) fetch(wanted string) {
	top := b.repository.Top
	args := []string{"--no-tags", "--no-recurse-submodules"}
	shallow, _ := b.repository.Git(top, "rev-parse", "--is-shallow-repository") // the fetch reports any trouble
	if strings.TrimSpace(shallow) == "true" {
		args = append(args, "--depth=1")
	}
	b.id = "FETCH_HEAD"
	if err := b.repository.Fetch(append(args, "origin", wanted)...); err != nil {
		b.err = fmt.Errorf("the base of the pull request could not be fetched; check out with fetch-depth: 0: %w", err)
	}
}

// Diff compares a folder of the checkout with the same folder in the base.
func (b *Base) Diff(dir string) (*access.Diff, error) {
	if b.err != nil {
		return nil, b.err
	}
	before := session.Side{Open: session.Revision(b.id), Dir: dir}
	return access.Between(b.opener, before, session.Side{Open: session.Disk, Dir: dir})
}

// Open finds the setups of a folder in the base. It returns nil if the base is not at hand,
// so that a policy must hold in every reading.
func (b *Base) Open(dir string) *session.Session {
	if b.err != nil {
		return nil
	}
	base, _ := b.opener.OpenBase(session.Side{Open: session.Revision(b.id), Dir: dir}) // Diff reports the error
	return base
}

// Policy reads a policy file: from the base if the file lies in the repository,
// so that the pull request cannot weaken it. One that the base lacks is new.
func (b *Base) Policy(path string) (*settings.Settings, error) {
	fromTop, inside := b.locate(path)
	if !inside {
		return b.opener.ReadPolicy(path)
	}
	if b.err != nil {
		return nil, b.err
	}
	policy, err := b.opener.ReadPolicyIn(session.Revision(b.id), b.repository.Top, fromTop)
	if errors.Is(err, fs.ErrNotExist) {
		return b.opener.ReadPolicyIn(session.Disk, b.repository.Top, fromTop)
	}
	if err != nil {
		return nil, fmt.Errorf("in the base revision, %w", err)
	}
	return policy, nil
}

// locate finds a path in the repository. It follows links only above the
// repository's top, since those below are the pull request's to change.
func (b *Base) locate(path string) (fromTop string, inside bool) {
	path = b.opener.Abs(path)
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if workspace.At(dir).Real == b.repository.Top {
			fromTop, inside = workspace.Relative(dir, path)
		}
	}
	return fromTop, inside
}
