package opencode

import (
	"errors"
	"strings"
	"sync"

	"ocvet/internal/source"
	"ocvet/internal/workspace"
	"ocvet/registry"
)

// document is a parsed file.
type document struct {
	*source.Document
	key documentKey
	// madeFrom holds the real paths of the file and of those that its placeholders name.
	madeFrom []string
	// dialects returns what its keys show.
	dialects func() Dialects
}

type documentKey struct {
	entry workspace.Entry
	// readAs is nil for a text that both generations parse alike, as nearly all do.
	readAs *Generation
}

// document reads and parses a file. One that cannot be read has an error that is not Checked.
func (l *Loader) document(f file, search *workspace.SearchPath, generation *Generation) *document {
	for _, readAs := range []*Generation{nil, generation} {
		if known := l.documents[documentKey{entry: f.Entry, readAs: readAs}]; known != nil {
			return known
		}
	}
	doc := &document{key: documentKey{entry: f.Entry}, madeFrom: []string{f.Real}}
	text, err := l.read(f)
	switch {
	case f.origin == fromDeviceProfile:
		unseen := &source.Error{Kind: source.Unknowable, At: text.Start(), Cause: "it is in Apple's own format"}
		doc.Document = &source.Document{File: text, Err: unseen}
	case err != nil:
		doc.Document = &source.Document{File: text, Err: registry.ReadFailure(text, err)}
	case f.kind == ConfigFile:
		values := placeholderValues{finder: finder{SearchPath: search, Loader: l}, folder: f.folder, doc: doc}
		doc.Document = source.ParseJSONC(text, source.Substitutions{
			Env:              values.variable,
			File:             values.file,
			EscapeEnvOnError: l.tree.Live() && generation.retriesEscaped(),
		})
		if l.tree.Live() && len(doc.Placeholders) > 0 {
			doc.key.readAs = generation
		}
	default:
		doc.Document = generation.Skills.Reader().Frontmatter(text)
		if strings.HasPrefix(text.Text, source.BOM) {
			doc.key.readAs = generation
		}
	}
	doc.dialects = sync.OnceValue(func() Dialects { return dialectsOf(doc.Document, f.kind) })
	l.documents[doc.key] = doc
	return doc
}

var errTooManyFolders = errors.New("links make its folders too many to search")

// read returns as much of a file as is parsed. With an error, the file is there but empty.
func (l *Loader) read(f file) (*source.File, error) {
	switch {
	case f.inline != "":
		return &source.File{Path: f.Path, Text: f.inline}, nil
	case f.origin == fromDeviceProfile:
		return l.tree.Stub(f.Entry), nil
	case f.Kind == workspace.Dir: // one that a walk could not search
		if _, err := l.tree.List(f.Entry); err != nil {
			return l.tree.Stub(f.Entry), err
		}
		return l.tree.Stub(f.Entry), errTooManyFolders
	case f.kind == ConfigFile:
		return l.tree.Read(f.Entry)
	}
	head, err := l.tree.ReadFrontmatter(f.Entry)
	if err == nil && head.IsUTF16() { // all of it is needed to count what is lost
		return l.tree.Read(f.Entry)
	}
	return head, err
}

// placeholderValues gives the placeholders of one config their values.
type placeholderValues struct {
	finder
	folder workspace.Entry
	doc    *document
}

func (v placeholderValues) variable(name string) (string, source.State) {
	value := v.Getenv(name)
	switch {
	case !v.tree.Live():
		return "", source.Unseen
	case value == "":
		return "", source.Absent
	default:
		return value, source.Found
	}
}

func (v placeholderValues) file(path string) (string, source.State) {
	live := v.tree.Live()
	if rest, inHome := strings.CutPrefix(path, "~/"); inHome {
		if !live {
			return "", source.Unseen
		}
		path = v.Home + "/" + rest
	}
	entry := v.tree.Find(v.folder, path)
	v.doc.madeFrom = append(v.doc.madeFrom, entry.Real)
	text, err := v.tree.Read(entry)
	switch {
	case err == nil && !entry.Template:
		return text.Text, source.Found
	case !live && entry.Kind == workspace.Missing:
		return "", source.Missing
	case live && (entry.Kind == workspace.Missing || entry.Kind == workspace.Dir):
		return "", source.Absent
	default:
		return "", source.Unseen
	}
}
