package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// revision reads a commit from git's object store, with no checkout.
type revision struct {
	env Environment
	// id is that of its tree.
	id      string
	dirs    map[string][]child
	objects map[string]object // by path
	// links are the paths of the links, and of the files that chezmoi makes into links.
	links []string
	// readers has one for the repository, and one for each submodule that can be read.
	readers []*objectReader
}

// object is a file, a folder or a submodule's commit.
type object struct {
	id     string
	reader *objectReader
}

// OpenRevision returns the repo view of a revision of the git repository at root.
// A submodule is read at its commit if that is on this machine, and is unknown if not.
func (e Environment) OpenRevision(root, name string) (*Tree, error) {
	id, err := e.treeID(root, name)
	if err != nil {
		return nil, fmt.Errorf("%q is neither a folder nor a revision of the repository at %s", name, root)
	}
	r := &revision{env: e, id: id, dirs: map[string][]child{}, objects: map[string]object{}}
	if err := r.addTree(root, id); err != nil {
		return nil, err
	}
	for _, children := range r.dirs {
		sortByName(children)
	}
	return e.newTree(r, root), nil
}

// addTree takes in what a tree or a commit holds at a folder of its repository.
func (r *revision) addTree(dir, id string) error {
	repository := r.env.GitIn(dir)
	listing, err := repository.Git(dir, "ls-tree", "-r", "-t", "-z", id)
	if err != nil {
		return err
	}
	reader := newObjectReader(repository, dir)
	r.readers = append(r.readers, reader)
	// A line is "MODE TYPE ID\tPATH".
	for line := range strings.SplitSeq(listing, "\x00") {
		about, path, _ := strings.Cut(line, "\t")
		mode, _, _ := strings.Cut(about, " ")
		// From a subfolder, git also lists that folder and those above it.
		if path != "" && !strings.HasSuffix(path, "./") {
			found := object{id: about[strings.LastIndexByte(about, ' ')+1:], reader: reader}
			r.add(join(dir, filepath.FromSlash(path)), kindOfGitMode(mode), found)
		}
	}
	return nil
}

const submoduleMode = "160000"

func kindOfGitMode(mode string) Kind {
	switch mode {
	case "040000":
		return Dir
	case "120000":
		return link
	case submoduleMode:
		return Unknown
	default:
		return File
	}
}

func (r *revision) add(path string, kind Kind, found object) {
	if kind == Unknown && r.addSubmodule(path, found.id) {
		kind = Dir
	}
	dir := filepath.Dir(path)
	name := filepath.Base(path)
	r.dirs[dir] = append(r.dirs[dir], child{name: name, kind: kind})
	r.objects[path] = found
	if kind == link || strings.HasPrefix(name, "symlink_") {
		r.links = append(r.links, path)
	}
	if kind == File && strings.HasSuffix(name, ".md") {
		found.reader.expect(name, found.id)
	}
}

// addSubmodule reports whether the submodule is checked out and has the commit.
func (r *revision) addSubmodule(dir, commit string) bool {
	return r.env.GitIn(dir).Top == dir && At(dir).Kind == Dir && r.addTree(dir, commit) == nil
}

func (r *revision) list(dir string) ([]child, error) { return slices.Clone(r.dirs[dir]), nil }

// objectID tells two versions of something apart that cannot be read. Within a
// submodule that is not here, it is the submodule's commit.
func (r *revision) objectID(path string) string {
	for _, above := range slices.Backward(ancestors(path)) {
		found, exists := r.objects[above]
		if exists && (above == path || r.dirs[above] == nil) {
			return found.id
		}
	}
	return ""
}

const longestLink = 4096

func (r *revision) readlink(path string) (string, error) {
	if !slices.Contains(r.dirs[filepath.Dir(path)], child{name: filepath.Base(path), kind: link}) {
		return "", fs.ErrInvalid
	}
	return r.read(path, longestLink)
}

func (r *revision) read(path string, limit int) (string, error) {
	found, exists := r.objects[path]
	switch {
	case !exists:
		return "", fs.ErrNotExist
	case limit == headSize:
		return found.reader.head(filepath.Base(path), found.id)
	default:
		return found.reader.read(found.id, limit)
	}
}

func (r *revision) close() error {
	var errs []error
	for _, reader := range r.readers {
		errs = append(errs, reader.close())
	}
	return errors.Join(errs...)
}
