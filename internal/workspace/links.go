package workspace

import (
	"path/filepath"
	"strings"
)

// maxLinks is how many links Linux follows for one path.
const maxLinks = 40

// LinkTarget returns the text of a link, or "" for anything else.
func (t *Tree) LinkTarget(path string) string {
	target, _ := t.store.readlink(path) // only a link has one
	return target
}

// follow returns the real path and the kind of what a link in a folder leads to.
func (t *Tree) follow(dir, name string) (string, Kind) {
	if t.Live() {
		return statDisk(join(dir, name))
	}
	resolved, kind := t.resolve(dir, name)
	if kind == File || kind == Dir || kind == Special {
		return resolved, kind
	}
	// A link that leads nowhere in the repository may work once it is installed.
	return join(dir, name), Unknown
}

// resolve follows a path from a folder as the operating system would, but only inside Root.
func (t *Tree) resolve(dir, path string) (string, Kind) {
	r := resolver{tree: t, root: t.Root}
	return r.resolve(dir, path)
}

// resolver counts the links that one path leads through.
type resolver struct {
	tree  *Tree
	root  string
	links int
}

func (r *resolver) resolve(dir, path string) (string, Kind) {
	if filepath.IsAbs(path) {
		fromRoot, inside := Relative(r.root, path)
		if !inside {
			return path, Unknown
		}
		return r.resolve(r.root, fromRoot)
	}
	at := dir
	kind := Dir
	for name := range strings.SplitSeq(filepath.ToSlash(path), "/") {
		if kind == Missing || r.links > maxLinks {
			break
		}
		if kind != Dir {
			return at, Unknown
		}
		at, kind = r.step(at, name)
	}
	return at, kind
}

// step follows one name of a path.
func (r *resolver) step(dir, name string) (string, Kind) {
	switch {
	case name == "" || name == ".":
		return dir, Dir
	case name == ".." && dir == r.root:
		return dir, Unknown
	case name == "..":
		return filepath.Dir(dir), Dir
	}
	l, _ := r.tree.listing(dir) // an unreadable folder shows nothing
	c := l.find(name)
	if c.kind == Missing {
		return dir, Missing
	}
	switch kind := l.seen(c).kind; kind {
	case link:
		return r.followLink(dir, name)
	case notCheckedOut:
		return join(dir, name), Unknown
	default:
		return join(dir, name), kind
	}
}

func (r *resolver) followLink(dir, name string) (string, Kind) {
	r.links++
	if r.links > maxLinks {
		return dir, Special
	}
	target, err := r.tree.store.readlink(join(dir, name))
	if err != nil {
		return dir, Unknown
	}
	return r.resolve(dir, target)
}
