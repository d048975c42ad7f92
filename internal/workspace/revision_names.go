package workspace

import (
	"fmt"
	"strings"
)

func (e Environment) treeID(root, name string) (string, error) {
	id, err := e.GitIn(root).Git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{tree}")
	return strings.TrimSpace(id), err
}

// IsRevision reports whether the git repository at root has the revision.
func (e Environment) IsRevision(root, name string) bool {
	_, err := e.treeID(root, name)
	return err == nil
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
