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

// Revision is the commit that a pull request is compared with.
type Revision struct {
	root, id string
	// err is why it is not in the checkout.
	err error
}

var commitID = regexp.MustCompile(`^[0-9a-f]{40,64}$`)

// Base returns the base of the pull request that the job runs for, or nil for
// any other event. A shallow checkout lacks it, so it is fetched.
func Base(root string, env func(string) string) *Revision {
	var event struct {
		PullRequest struct {
			Base struct{ SHA string }
		} `json:"pull_request"`
	}
	if data, err := os.ReadFile(env("GITHUB_EVENT_PATH")); err == nil {
		_ = json.Unmarshal(data, &event) // without it, the branch's name will do
	}
	r := &Revision{root: root, id: event.PullRequest.Base.SHA}
	wanted := r.id
	if !commitID.MatchString(r.id) {
		if env("GITHUB_BASE_REF") == "" {
			return nil
		}
		r.id, wanted = "refs/remotes/origin/"+env("GITHUB_BASE_REF"), "refs/heads/"+env("GITHUB_BASE_REF")
	}
	if workspace.IsRevision(root, r.id) {
		return r
	}
	fetch := []string{"fetch", "--no-tags", "--no-recurse-submodules"}
	if shallow, _ := workspace.Git(root, "rev-parse", "--is-shallow-repository"); strings.TrimSpace(shallow) == "true" {
		fetch = append(fetch, "--depth=1")
	}
	if _, err := workspace.Git(root, append(fetch, "origin", wanted)...); err != nil {
		r.err = fmt.Errorf("the base of the pull request could not be fetched; check out with fetch-depth: 0: %w", err)
	}
	r.id = "FETCH_HEAD"
	return r
}

// Diff compares a folder of the checkout with the same folder in the base.
func (r *Revision) Diff(opener session.Opener, dir string) (*access.Diff, error) {
	if r.err != nil {
		return nil, r.err
	}
	return access.Between(opener, session.Side{Open: session.Revision(r.id), Dir: dir}, session.Side{Open: workspace.OpenFolder, Dir: dir})
}

// Policy reads a policy file: from the base if the file lies in the repository,
// so that the pull request cannot weaken it. One that the base lacks is new.
func (r *Revision) Policy(path string, ruleIDs []string) (*settings.Settings, error) {
	if r == nil {
		return settings.ReadPolicy(path, ruleIDs)
	}
	relative, inside := r.locate(path)
	if !inside {
		return settings.ReadPolicy(path, ruleIDs)
	}
	if r.err != nil {
		return nil, r.err
	}
	chosen, err := readPolicy(session.Revision(r.id), r.root, relative, ruleIDs)
	if errors.Is(err, fs.ErrNotExist) {
		return readPolicy(workspace.OpenFolder, r.root, relative, ruleIDs)
	} else if err != nil {
		return nil, fmt.Errorf("in the base revision, %w", err)
	}
	return chosen, nil
}

func readPolicy(open session.Source, root, path string, ruleIDs []string) (*settings.Settings, error) {
	tree, err := open(root)
	if err != nil {
		return nil, err
	}
	defer func() { _ = tree.Close() }() // it was only read
	file, err := tree.Read(tree.At(path))
	if err != nil {
		return nil, fmt.Errorf("the policy %s: %w", path, err)
	}
	return settings.ParsePolicy(file, ruleIDs)
}

// locate finds a path in the repository. It follows links only above the
// repository's root, since those below are the pull request's to change.
func (r *Revision) locate(path string) (string, bool) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", false
	}
	relative, inside := "", false
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if workspace.At(dir).Real == r.root {
			relative, inside = workspace.Relative(dir, path)
		}
	}
	return relative, inside
}
