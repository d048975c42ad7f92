package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// revision reads a commit from git's object store, with no checkout.
type revision struct {
	dirs map[string][]child
	// ids holds the object of each path.
	ids map[string]string

	mu      sync.Mutex
	objects *objectReader
	// unread holds the ids of the Markdown files of each name, until their heads are read.
	unread map[string][]string
	heads  map[string]string
}

func (e Environment) treeID(root, name string) (string, error) {
	id, err := e.GitIn(root).Git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{tree}")
	return strings.TrimSpace(id), err
}

// IsRevision reports whether the git repository at root has the revision.
func (e Environment) IsRevision(root, name string) bool {
	_, err := e.treeID(root, name)
	return err == nil
}

// OpenRevision returns the repo view of a revision of the git repository at root.
func (e Environment) OpenRevision(root, name string) (*Tree, error) {
	id, err := e.treeID(root, name)
	if err != nil {
		return nil, fmt.Errorf("%q is neither a folder nor a revision of the repository at %s", name, root)
	}
	listing, err := e.GitIn(root).Git(root, "ls-tree", "-r", "-t", "-z", id)
	if err != nil {
		return nil, err
	}
	r := &revision{
		dirs:   map[string][]child{},
		ids:    map[string]string{},
		unread: map[string][]string{},
		heads:  map[string]string{},
	}
	r.addListing(root, listing)
	r.objects, err = startObjectReader(e.GitIn(root).command(root, "cat-file", "--batch"))
	if err != nil {
		return nil, err
	}
	return e.newTree(r, root), nil
}

// addListing takes in the output of git ls-tree, whose lines are "MODE TYPE ID\tPATH".
func (r *revision) addListing(root, listing string) {
	for line := range strings.SplitSeq(listing, "\x00") {
		about, path, _ := strings.Cut(line, "\t")
		fields := strings.Fields(about)
		// From a subfolder, git also lists that folder and those above it.
		if len(fields) == 3 && !strings.HasSuffix(path, "./") {
			r.add(join(root, filepath.FromSlash(path)), kindOfGitMode(fields[0]), fields[2])
		}
	}
	for _, children := range r.dirs {
		slices.SortFunc(children, func(a, b child) int { return strings.Compare(a.name, b.name) })
	}
}

func kindOfGitMode(mode string) Kind {
	switch mode {
	case "040000":
		return Dir
	case "120000":
		return link
	case "160000": // a submodule
		return Unknown
	default:
		return File
	}
}

func (r *revision) add(path string, kind Kind, id string) {
	dir := filepath.Dir(path)
	name := filepath.Base(path)
	r.dirs[dir] = append(r.dirs[dir], child{name: name, kind: kind})
	r.ids[path] = id
	if kind == File && strings.HasSuffix(name, ".md") {
		r.unread[name] = append(r.unread[name], id)
	}
}

func (r *revision) list(dir string) ([]child, error) { return slices.Clone(r.dirs[dir]), nil }

const longestLink = 4096

func (r *revision) readlink(path string) (string, error) {
	if !slices.Contains(r.dirs[filepath.Dir(path)], child{name: filepath.Base(path), kind: link}) {
		return "", fs.ErrInvalid
	}
	return r.read(path, longestLink)
}

func (r *revision) read(path string, limit int) (string, error) {
	id, exists := r.ids[path]
	if !exists {
		return "", fs.ErrNotExist
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if limit == headSize {
		if err := r.readHeads(filepath.Base(path)); err != nil {
			return "", err
		}
		if head, known := r.heads[id]; known {
			return head, nil
		}
	}
	return r.objects.read(id, limit)
}

// readHeads reads the start of all files with a name in one go. Skills share
// theirs, and asking for each in turn takes four times as long.
func (r *revision) readHeads(name string) error {
	ids := r.unread[name]
	delete(r.unread, name)
	if len(ids) < 2 {
		return nil
	}
	r.objects.askAll(ids)
	for _, id := range ids {
		head, err := r.objects.reply(id, headSize)
		switch {
		case err == nil:
			r.heads[id] = head
		case !errors.Is(err, errNoContents):
			return err
		}
	}
	return nil
}

func (r *revision) close() error { return r.objects.close() }
