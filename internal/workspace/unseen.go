package workspace

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"ocvet/internal/source"
	"ocvet/internal/words"
)

// ErrUnknown is the error of reading what the repo view cannot see.
var ErrUnknown = errors.New("it leads outside the repository, or its text is known only once installed")

// unknownError is an ErrUnknown that says more about its cause.
type unknownError string

func (e unknownError) Error() string { return string(e) }

func (e unknownError) Unwrap() error { return ErrUnknown }

const (
	errMadeOnInstall unknownError = "chezmoi makes its text only as it installs it"
	errExternal      unknownError = "chezmoi downloads files that this names"
	errAlternate     unknownError = "yadm picks one of its alternates on each machine"
	errSubmodule     unknownError = "it is a submodule, whose files are not here"
	errTwoSources    unknownError = "chezmoi stops, since another file of its source has the same target"
	errSealed        unknownError = "git has it only encrypted, or as a pointer to a large file"
	errSparse        unknownError = "the sparse checkout leaves it out"
)

func (e Entry) unknown(why unknownError) Entry {
	e.Kind = Unknown
	e.why = why
	return e
}

// Unseen returns a digest of what stands behind an Unknown entry, given by its real path: a link's
// text, a submodule's commit, an encrypted file or all of yadm's alternates. It changes when they do.
// Such a thing may also be a folder above the path, such as a submodule at .claude.
func (t *Tree) Unseen(path string) string {
	t = t.holding(path)
	digest := sha256.New()
	t.digestUnseen(digest, path)
	for dir := filepath.Dir(path); !t.Live() && len(dir) > len(t.Root); dir = filepath.Dir(dir) {
		t.digestUnseen(digest, dir)
	}
	return fmt.Sprintf("%x", digest.Sum(nil))
}

func (t *Tree) digestUnseen(digest io.Writer, path string) {
	l, _ := t.listing(filepath.Dir(path)) // nothing is known of an unreadable folder
	name, _, _ := strings.Cut(filepath.Base(path), alternateMark)
	first, _ := indexOf(l.children, name)
	for _, c := range l.children[first:] {
		if !strings.HasPrefix(c.name, name) {
			return
		}
		isAlternate := strings.HasPrefix(c.name, name+alternateMark)
		isYadmsLink := c.kind == link && strings.Contains(t.LinkTarget(join(l.dir, c.name)), name+alternateMark)
		if isAlternate || c.name == name && !isYadmsLink && !t.showsItsContents(path, c) {
			t.digest(digest, l.dir, l.seen(c))
		}
	}
}

func (t *Tree) showsItsContents(path string, c child) bool {
	if c.kind != File {
		return c.kind == Dir
	}
	head, _ := t.store.read(path, sealSize) // a file that cannot be read has no seal
	return chezmoiName(c).form == asCopy && !isExternalsFile(path) && !isSealed(head)
}

// sealSize is enough of a file for isSealed.
const sealSize = 64

// isSealed reports whether a text is what git-crypt, transcrypt or Git LFS gives git in place of a file.
func isSealed(text string) bool {
	return words.HasAnyPrefix(text, "\x00GITCRYPT\x00", "U2FsdGVkX1", "version https://git-lfs.github.com/spec/")
}

func (t *Tree) digest(digest io.Writer, dir string, c child) {
	path := join(dir, c.name)
	var content string
	switch c.kind {
	case Ignored:
		return
	case File:
		content, _ = t.store.read(path, source.MaxFileSize) // a file that cannot be read counts as empty
	case link:
		content = t.LinkTarget(path) + t.idBehindLink(dir, c.name)
	case Dir:
		l, _ := t.listing(path)
		for _, held := range l.children {
			t.digest(digest, path, l.seen(held))
		}
	default:
		content = t.objectID(path) + t.submoduleAddress(path)
	}
	_, _ = fmt.Fprintf(digest, "%q %q\n", c.name, content) // a hash takes everything
}

// idBehindLink returns git's id for the submodule or the file that a link leads into, if that is not checked out.
func (t *Tree) idBehindLink(dir, name string) string {
	if t.Live() {
		return ""
	}
	end, kind := t.resolve(dir, name)
	if kind != Unknown || end == t.Root || !Holds(t.Root, end) { // it leads out of the repository
		return ""
	}
	return t.objectID(end) + t.submoduleAddress(end)
}

// objectID returns git's id for something that is not checked out.
func (t *Tree) objectID(path string) string {
	if r, isRevision := t.store.(*revision); isRevision {
		return r.objectAt(path).id
	}
	return t.env.GitIn(filepath.Dir(path)).objectID(path)
}
