package workspace

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// revision reads a commit from git's object store, with no checkout.
type revision struct {
	env Environment
	// tree is what git calls its tree.
	tree string
	dirs map[string]*revisionDir
	// links are the paths of the links, and of the files that chezmoi makes into links.
	links []string
	// leads are the paths of all that may show a setup: submodules, alternates, and names with "opencode".
	leads []string
	// readers has one for the repository, and one for each submodule that can be read.
	readers []*objectReader
}

// revisionDir is a folder of a revision.
type revisionDir struct {
	// objects are sorted by name.
	objects []object
	reader  *objectReader
}

// object is a file, a folder or a submodule's commit.
type object struct {
	child
	id string
}

// OpenRevision returns the repo view of a revision of the git repository at root.
// A submodule is read at its commit if that is on this machine, and is unknown if not.
func (e Environment) OpenRevision(root, name string) (*Tree, error) {
	r := &revision{env: e, tree: name + "^{tree}", dirs: map[string]*revisionDir{}}
	if !r.addTree(root, r.tree) {
		return nil, e.whyUnlisted(root, name)
	}
	for _, dir := range r.dirs {
		slices.SortFunc(dir.objects, func(a, b object) int { return strings.Compare(a.name, b.name) })
	}
	return e.newTree(r, root), nil
}

// addTree takes in what a tree or a commit holds at a folder of its repository. It reports whether git has that.
func (r *revision) addTree(top, name string) bool {
	repository := r.env.GitIn(top)
	reader := newObjectReader(repository, top)
	reader.mayFetch = r.env.MayFetch
	_ = reader.start() // it gets ready while the files are listed, and the first read reports a failure
	listing, err := repository.Git(top, "ls-tree", "-r", "-t", "-z", "--end-of-options", name)
	if err != nil {
		_ = reader.close() // nothing was read
		return false
	}
	r.readers = append(r.readers, reader)
	r.addListing(top, listing, reader)
	return true
}

func (r *revision) addListing(top, listing string, reader *objectReader) {
	// Most records are in the folder of the one before, so that is looked up once.
	lastPrefix := ""
	dirPath := top
	dir := r.dirAt(top, reader)
	// A record is "MODE TYPE ID\tPATH".
	for record := range strings.SplitSeq(listing, "\x00") {
		about, fromTop, _ := strings.Cut(record, "\t")
		// From a subfolder, git also lists that folder and those above it.
		if fromTop == "" || strings.HasSuffix(fromTop, "./") {
			continue
		}
		prefix, name := path.Split(fromTop)
		if prefix != lastPrefix {
			lastPrefix = prefix
			dirPath = filepath.Join(top, prefix)
			dir = r.dirAt(dirPath, reader)
		}
		mode, _, _ := strings.Cut(about, " ")
		id := about[strings.LastIndexByte(about, ' ')+1:]
		r.add(dirPath, dir, object{child: child{name: name, kind: kindOfGitMode(mode)}, id: id})
	}
}

func (r *revision) dirAt(path string, reader *objectReader) *revisionDir {
	if r.dirs[path] == nil {
		r.dirs[path] = &revisionDir{reader: reader}
	}
	return r.dirs[path]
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

func (r *revision) add(dirPath string, dir *revisionDir, found object) {
	if found.kind == Unknown || strings.Contains(found.name, "opencode") || strings.Contains(found.name, alternateMark) {
		r.leads = append(r.leads, join(dirPath, found.name))
	}
	switch {
	case found.kind == Unknown && r.addSubmodule(join(dirPath, found.name), found.id):
		found.kind = Dir
	case found.kind == link || strings.HasPrefix(found.name, "symlink_"):
		r.links = append(r.links, join(dirPath, found.name))
	case found.kind == File && strings.HasSuffix(found.name, ".md"):
		dir.reader.expect(found.name, found.id)
	}
	dir.objects = append(dir.objects, found)
}

// addSubmodule reports whether the submodule is checked out and has the commit.
func (r *revision) addSubmodule(dir, commit string) bool {
	return r.env.GitIn(dir).Top == dir && At(dir).Kind == Dir && r.addTree(dir, commit)
}

// find returns the object that has a name. If there is none, its kind is Missing. The folder may be nil.
func (dir *revisionDir) find(name string) object {
	if found := dir.ref(name); found != nil {
		return *found
	}
	return object{}
}

// ref is find for an object that is to be changed. It returns nil if there is none.
func (dir *revisionDir) ref(name string) *object {
	if dir == nil {
		return nil
	}
	byName := func(held object, name string) int { return strings.Compare(held.name, name) }
	if at, found := slices.BinarySearchFunc(dir.objects, name, byName); found {
		return &dir.objects[at]
	}
	return nil
}

func (r *revision) objectAt(path string) object {
	return r.dirs[filepath.Dir(path)].find(filepath.Base(path))
}

func (r *revision) list(path string) ([]child, error) {
	dir := r.dirs[path]
	if dir == nil {
		return nil, nil
	}
	children := make([]child, len(dir.objects))
	for i, held := range dir.objects {
		children[i] = held.child
	}
	return children, nil
}

const longestLink = 4096

func (r *revision) readlink(path string) (string, error) {
	if r.objectAt(path).kind != link {
		return "", fs.ErrInvalid
	}
	return r.read(path, longestLink)
}

func (r *revision) read(path string, limit int) (string, error) {
	found := r.objectAt(path)
	if found.kind == Missing {
		return "", fs.ErrNotExist
	}
	if found.kind != File && found.kind != link { // git would answer with a listing, and the replies lose their order
		return "", errSpecial
	}
	reader := r.dirs[filepath.Dir(path)].reader
	if limit == headSize {
		return reader.head(found.name, found.id)
	}
	return reader.read(found.id, limit)
}

func (r *revision) close() error {
	var errs []error
	for _, reader := range r.readers {
		errs = append(errs, reader.close())
	}
	return errors.Join(errs...)
}

// Barren returns a test for the folders in which no setup can be found, unless it is one of the named ones.
// That is known only of a revision, whose names git has all listed.
func (t *Tree) Barren(named []string) func(dir string) bool {
	r, isRevision := t.store.(*revision)
	if !isRevision {
		return func(string) bool { return false }
	}
	worthSearching := foldersAround(slices.Concat(r.leads, named, []string{t.Root}))
	return func(dir string) bool { return !worthSearching[dir] }
}
