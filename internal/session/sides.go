package session

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"ocvet/internal/workspace"
)

// Side is a folder, on the disk or in a revision.
type Side struct {
	Open Source
	Dir  string
}

// sideNamed returns the revision of the repository at root that has the name,
// else the folder.
func (o Opener) sideNamed(name, root string) Side {
	if workspace.At(o.Abs(name)).Kind == workspace.Dir && !o.IsRevision(root, name) {
		return Side{Open: Disk, Dir: name}
	}
	return Side{Open: Revision(name), Dir: root}
}

// Revision returns the source of a git revision.
func Revision(name string) Source {
	return func(env workspace.Environment, dir string) (*workspace.Tree, error) {
		return env.OpenRevision(dir, name)
	}
}

// lastCommit is the source of HEAD, where the user has named no revision.
func lastCommit(env workspace.Environment, dir string) (*workspace.Tree, error) {
	tree, err := env.OpenRevision(dir, "HEAD")
	if errors.Is(err, workspace.ErrNoRevision) {
		const advice = "name two folders to compare, as in: ocvet diff OLD NEW"
		return nil, fmt.Errorf("%s is not in a git repository that has a commit; %s", dir, advice)
	}
	return tree, err
}

// Sides reads the arguments of a comparison as git diff does: none, OLD, OLD NEW,
// OLD..NEW or OLD...NEW. Revisions are those of the repository at root.
func (o Opener) Sides(args []string, root string) (old, current Side, err error) {
	workingTree := Side{Open: Disk, Dir: root}
	switch {
	case len(args) == 2:
		return o.sideNamed(args[0], root), o.sideNamed(args[1], root), nil
	case len(args) == 0:
		return Side{Open: lastCommit, Dir: root}, workingTree, nil
	case o.isRange(args[0], root):
		return o.endsOf(args[0], root)
	default:
		return o.sideNamed(args[0], root), workingTree, nil
	}
}

// isRange tells main..topic from a folder such as ../old.
func (o Opener) isRange(name, root string) bool {
	isPath := workspace.At(o.Abs(name)).Kind == workspace.Dir || strings.Contains(name, "../")
	return strings.Contains(name, "..") && !isPath && !o.IsRevision(root, name)
}

// endsOf returns the ends of a range. One that is left out is HEAD. With three
// dots, the old end is where the two have parted.
func (o Opener) endsOf(name, root string) (old, current Side, err error) {
	from, to, _ := strings.Cut(name, "..")
	to, sinceParting := strings.CutPrefix(to, ".")
	from = cmp.Or(from, "HEAD")
	to = cmp.Or(to, "HEAD")
	if sinceParting {
		from, err = o.MergeBase(root, from, to)
	}
	return Side{Open: Revision(from), Dir: root}, Side{Open: Revision(to), Dir: root}, err
}
