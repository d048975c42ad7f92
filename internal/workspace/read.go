package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"ocvet/internal/source"
)

// findingPath returns the path that findings give for an entry: the file in the
// repository, or the path that OpenCode opens.
func (t *Tree) findingPath(e Entry) string {
	if t.Live() || e.Kind == Special {
		return e.Path
	}
	return e.Real
}

// Stub returns a file with no text, for a finding about an entry that was not read.
func (t *Tree) Stub(e Entry) *source.File {
	return &source.File{Path: t.findingPath(e), Real: e.Real, Template: e.Template}
}

// The reasons that a file is not read.
var (
	errSpecial  = errors.New("it is not a regular file that can be opened: a pipe, a device or a loop of links")
	errTooLarge = fmt.Errorf("it is larger than %d MiB", source.MaxFileSize>>20)
)

// Read returns a file's text. With an error, the file is there but empty.
func (t *Tree) Read(e Entry) (*source.File, error) {
	file := t.Stub(e)
	text, err := t.read(e, source.MaxFileSize+1)
	if len(text) > source.MaxFileSize {
		return file, errTooLarge
	}
	file.Text = text
	return file, err
}

// headSize holds nearly every frontmatter.
const headSize = 2048

// ReadFrontmatter is Read for a Markdown file, without the body.
func (t *Tree) ReadFrontmatter(e Entry) (*source.File, error) {
	if e.Template {
		return t.Read(e)
	}
	if file := t.holding(e.Real).plainFrontmatter(e); file != nil {
		return file, nil
	}
	file := t.Stub(e)
	text, err := t.read(e, headSize)
	end, complete := source.FrontmatterEnd(text)
	if !complete && len(text) == headSize {
		text, err = t.read(e, source.MaxFrontmatterSize+headSize)
		end, _ = source.FrontmatterEnd(text)
	}
	file.Text = strings.Clone(text[:end])
	file.Partial = true
	return file, err
}

// PlainFrontmatter is ReadFrontmatter for an ordinary file of exactly that name. It does not list the folder, which
// saves most of the system calls for a skill, and so reads no ignore file there. If it returns nil, List must say.
func (t *Tree) PlainFrontmatter(dir Entry, name string) (Entry, *source.File) {
	t = t.holding(dir.Real)
	c := child{name: name, kind: File}
	if dir.Kind != Dir {
		return Entry{}, nil
	}
	entry := t.enter(dir, c, 0)
	file := t.plainFrontmatter(entry)
	if file == nil || t.inheritedRules(dir.Real).leaveOut(dir.Real, c) {
		return Entry{}, nil
	}
	return entry, file
}

// plainFrontmatter returns nil unless the entry is a saved file that starts with short frontmatter.
func (t *Tree) plainFrontmatter(e Entry) *source.File {
	if _, isUnsaved := t.unsaved.texts[e.Real]; isUnsaved || !t.OnDisk() || e.Kind != File {
		return nil
	}
	text := readPlainFrontmatter(e.Real)
	if text == "" {
		return nil
	}
	file := t.Stub(e)
	file.Text = text
	file.Partial = true
	return file
}

func (t *Tree) read(e Entry, limit int) (string, error) {
	if text, ok := t.unsaved.texts[e.Real]; ok {
		return text[:min(limit, len(text))], nil
	}
	switch e.Kind {
	case File:
		text, err := t.holding(e.Real).store.read(e.Real, limit)
		if isSealed(text) && !t.Live() {
			return "", errSealed
		}
		return text, Cause(err)
	case Missing:
		return "", fs.ErrNotExist
	case Unknown, Ignored:
		return "", t.whyUnknown(e)
	default:
		return "", errSpecial
	}
}

func (t *Tree) whyUnknown(e Entry) error {
	switch {
	case e.why != "":
		return e.why
	case t.Live() && e.Kind == Unknown: // nothing else hides a file on this machine
		return fs.ErrPermission
	default:
		return ErrUnknown
	}
}

// readSmall returns the text of another tool's settings file, or "" if it cannot be read.
func readSmall(s store, path string) string {
	text, _ := s.read(path, source.MaxFileSize)
	return strings.TrimPrefix(text, source.BOM)
}
