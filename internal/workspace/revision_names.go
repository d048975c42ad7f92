package workspace

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/spelling"
)

// IsRevision reports whether the git repository at root has the revision.
func (e Environment) IsRevision(root, name string) bool { return e.hasObject(root, name+"^{tree}") }

func (e Environment) hasObject(root, name string) bool {
	_, err := e.GitIn(root).Git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", name)
	return err == nil
}

// ErrNoRevision is the error of a name that stands for nothing to compare.
var ErrNoRevision = errors.New("neither a folder nor a revision")

// whyUnlisted says why git could not list the files of a revision.
func (e Environment) whyUnlisted(root, name string) error {
	if e.hasObject(root, name+"^{commit}") {
		return fmt.Errorf("the revision %q: %w", name, errNoContents)
	}
	return fmt.Errorf("%q is %w of the repository at %s%s", name, ErrNoRevision, root, e.nearRevision(root, name))
}

// nearRevision returns the end of a message that names the revision which was likely meant, or "".
func (e Environment) nearRevision(root, name string) string {
	refs, _ := e.GitIn(root).Git(root, "for-each-ref", "--format=%(refname:short)") // outside git there are none
	known := append(strings.Fields(refs), "HEAD")
	end := strings.IndexAny(name+"~", "~^:@")
	near := spelling.Closest(name[:end], known)
	// A clone has most branches only under the name of their remote.
	for _, ref := range known {
		if _, branch, _ := strings.Cut(ref, "/"); near == "" && spelling.Closest(name[:end], []string{branch}) != "" {
			near = ref
		}
	}
	if other := otherMainBranch[name[:end]]; near == "" && slices.Contains(known, other) {
		near = other
	}
	switch {
	case At(e.Abs(name)).Kind == File:
		return "; to compare a file, write it after --"
	case near == name[:end] && end < len(name):
		return "; the history does not go back so far, and a shallow clone may need git fetch --unshallow"
	case near == "" || near == name:
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", near+name[end:])
}

var otherMainBranch = map[string]string{
	"main": "master", "master": "main", "origin/main": "origin/master", "origin/master": "origin/main",
}

// MergeBase returns the commit at which two revisions of the repository at root have parted.
func (e Environment) MergeBase(root, a, b string) (string, error) {
	for _, name := range []string{a, b} {
		if !e.IsRevision(root, name) {
			return "", fmt.Errorf("%q is not a revision of the repository at %s%s", name, root, e.nearRevision(root, name))
		}
	}
	id, err := e.GitIn(root).Git(root, "merge-base", "--end-of-options", a, b)
	if err != nil {
		const advice = "a shallow clone may need git fetch --unshallow"
		return "", fmt.Errorf("%q and %q have no commit in common; %s", a, b, advice)
	}
	return strings.TrimSpace(id), nil
}
