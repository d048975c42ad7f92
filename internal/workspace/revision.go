package workspace

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// revision reads a commit from git's object store, with no checkout.
type revision struct {
	dirs  map[string][]child
	blobs map[string]string // path -> object id

	mu       sync.Mutex
	git      *exec.Cmd
	named    map[string][]string // name -> the ids of the files that have it, until their heads are read
	heads    map[string]string
	requests io.WriteCloser
	replies  *bufio.Reader
}

func treeID(root, name string) (string, error) {
	return Git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{tree}")
}

// IsRevision reports whether the git repository at root has the revision.
func IsRevision(root, name string) bool {
	_, err := treeID(root, name)
	return err == nil
}

// OpenRevision returns the repo view of a revision of the git repository at root.
func OpenRevision(root, name string) (*Tree, error) {
	id, err := treeID(root, name)
	if err != nil {
		return nil, fmt.Errorf("%q is neither a folder nor a revision of the repository at %s", name, root)
	}
	listing, err := Git(root, "ls-tree", "-r", "-t", "-z", strings.TrimSpace(id))
	if err != nil {
		return nil, err
	}
	r := &revision{dirs: map[string][]child{}, blobs: map[string]string{},
		named: map[string][]string{}, heads: map[string]string{}, git: gitCommand(root, "cat-file", "--batch")}
	for line := range strings.SplitSeq(strings.TrimSuffix(listing, "\x00"), "\x00") {
		meta, path, _ := strings.Cut(line, "\t")
		if fields := strings.Fields(meta); len(fields) == 3 && !strings.HasSuffix(path, "./") { // not root or above
			r.add(join(root, filepath.FromSlash(path)), fields[0], fields[2])
		}
	}
	for _, children := range r.dirs {
		slices.SortFunc(children, func(a, b child) int { return strings.Compare(a.name, b.name) })
	}
	replies, err := r.git.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if r.requests, err = r.git.StdinPipe(); err != nil {
		return nil, err
	}
	r.replies = bufio.NewReaderSize(replies, 64<<10)
	return newTree(r, root), r.git.Start()
}

func (r *revision) add(path, mode, id string) {
	kind := File
	switch mode {
	case "040000":
		kind = Dir
	case "120000":
		kind = link
	case "160000": // a submodule
		kind = Unknown
	}
	dir := filepath.Dir(path)
	r.dirs[dir] = append(r.dirs[dir], child{filepath.Base(path), kind})
	if r.blobs[path] = id; kind == File && strings.HasSuffix(path, ".md") {
		r.named[filepath.Base(path)] = append(r.named[filepath.Base(path)], id)
	}
}

func (r *revision) list(dir string) ([]child, error) { return slices.Clone(r.dirs[dir]), nil }

func (r *revision) readlink(path string) (string, error) {
	if !slices.Contains(r.dirs[filepath.Dir(path)], child{filepath.Base(path), link}) {
		return "", fs.ErrInvalid
	}
	return r.read(path, 4096)
}

func (r *revision) read(path string, limit int) (string, error) {
	id, ok := r.blobs[path]
	if !ok {
		return "", fs.ErrNotExist
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if limit == headSize {
		if err := r.readHeads(filepath.Base(path)); err != nil {
			return "", err
		}
		if head, ok := r.heads[id]; ok {
			return head, nil
		}
	}
	if _, err := io.WriteString(r.requests, id+"\n"); err != nil {
		return "", err
	}
	return r.reply(id, limit)
}

// readHeads reads the start of all files with a name in one go. Skills share
// theirs, and asking for each in turn takes four times as long.
func (r *revision) readHeads(name string) error {
	ids := r.named[name]
	if delete(r.named, name); len(ids) < 2 {
		return nil
	}
	go func() { _, _ = io.WriteString(r.requests, strings.Join(ids, "\n")+"\n") }() // a failure shows as a missing reply
	for _, id := range ids {
		if head, err := r.reply(id, headSize); err == nil {
			r.heads[id] = head
		} else if !errors.Is(err, errNoContents) {
			return err
		}
	}
	return nil
}

var errNoContents = errors.New("git does not have its contents")

func (r *revision) reply(id string, limit int) (string, error) {
	header, err := r.replies.ReadString('\n')
	if err != nil {
		return "", err
	}
	size, err := strconv.Atoi(strings.TrimSpace(strings.TrimPrefix(header, id+" blob")))
	if err != nil {
		return "", errNoContents
	}
	text := make([]byte, min(size, limit))
	if _, err := io.ReadFull(r.replies, text); err != nil {
		return "", err
	}
	_, err = r.replies.Discard(size - len(text) + len("\n"))
	return string(text), err
}

func (r *revision) close() error { return errors.Join(r.requests.Close(), r.git.Wait()) }
