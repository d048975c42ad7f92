package workspace

import (
	"errors"
	"fmt"
	"strings"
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
	return fmt.Errorf("%q is %w of the repository at %s", name, ErrNoRevision, root)
}

// MergeBase returns the commit at which two revisions of the repository at root have parted.
func (e Environment) MergeBase(root, a, b string) (string, error) {
	for _, name := range []string{a, b} {
		if !e.IsRevision(root, name) {
			return "", fmt.Errorf("%q is not a revision of the repository at %s", name, root)
		}
	}
	id, err := e.GitIn(root).Git(root, "merge-base", "--end-of-options", a, b)
	if err != nil {
		const advice = "a shallow clone may need git fetch --unshallow"
		return "", fmt.Errorf("%q and %q have no commit in common; %s", a, b, advice)
	}
	return strings.TrimSpace(id), nil
}
