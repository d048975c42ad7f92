package migrate

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"ocvet/fixes"
	"ocvet/internal/migrate/outline"
	"ocvet/internal/opencode"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

const (
	newConfigName = "opencode.jsonc"
	newConfigText = "{\n  \"$schema\": \"https://opencode.ai/config.json\"\n}\n"
)

// file is a config or an agent file on its way to V2.
type file struct {
	doc     *source.Document
	outline *outline.Outline
	// old is the whole file as it was read. It is nil for a new one.
	old *source.File
	// path and real are where it will be.
	path, real string
	// untouched is what the outline gave before anything was changed.
	untouched string
	// mergedInto is the config that took over all that this one said.
	mergedInto *file
	// linked is set if the old path is a link, which is never removed.
	linked bool
}

// open returns the file of a layer, or nil if it cannot be rewritten.
func (m *migration) open(layer *opencode.Layer) *file {
	doc := layer.Doc
	if known := m.converted[doc.File.Real]; known != nil {
		return known
	}
	if doc.File.Real == "" || doc.Err != nil || !doc.Root.Is(source.Object) {
		return nil
	}
	whole, err := m.start.Whole(doc.File)
	if err != nil {
		return nil
	}
	read, plain := outline.Read(doc, whole.Text)
	if !plain {
		return nil
	}
	f := &file{doc: doc, outline: read, old: whole, path: whole.Path, real: whole.Real, untouched: read.Write().Text}
	f.linked = m.tree.LinkTarget(layer.Entry.Path) != ""
	m.files[f.real] = f
	m.converted[f.real] = f
	return f
}

// create returns a new config in a folder, or nil if something has its name.
func (m *migration) create(dir workspace.Entry) *file {
	entry := m.tree.Child(dir, newConfigName)
	if known := m.files[entry.Real]; known != nil || entry.Kind != workspace.Missing {
		return known
	}
	return m.startAfresh(entry)
}

// fill gives a blank config, which V1 skips and V2 rejects, the text of a new one.
func (m *migration) fill(layer *opencode.Layer) {
	f := m.startAfresh(layer.Entry)
	f.old = layer.Doc.File
	f.untouched = f.old.Text
	m.converted[f.real] = f
}

func (m *migration) startAfresh(entry workspace.Entry) *file {
	text := m.tree.Stub(entry)
	text.Text = newConfigText
	doc := source.ParseJSONC(text, source.Substitutions{})
	read, _ := outline.Read(doc, newConfigText) // the text is plain
	f := &file{doc: doc, outline: read, path: text.Path, real: entry.Real, untouched: newConfigText}
	m.files[f.real] = f
	return f
}

// move plans a new place for a file. It reports false if that place is taken.
func (m *migration) move(f *file, path, onDisk string) bool {
	onlyCaseDiffers := strings.EqualFold(onDisk, f.real) && !listedAs(m.tree, onDisk)
	if m.files[onDisk] != nil || workspace.At(onDisk).Kind != workspace.Missing && !onlyCaseDiffers {
		return false
	}
	delete(m.files, f.real)
	f.path = path
	f.real = onDisk
	m.files[onDisk] = f
	return true
}

// listedAs reports whether a folder has an entry of exactly this name, also
// where the disk ignores case.
func listedAs(tree *workspace.Tree, path string) bool {
	entries, _ := tree.List(workspace.At(filepath.Dir(path))) // what cannot be listed cannot be written either
	return slices.ContainsFunc(entries, func(entry workspace.Entry) bool { return entry.Path == path })
}

func (f *file) moved() bool { return f.old != nil && f.real != f.old.Real }

func (f *file) changed() bool {
	return f.moved() || f.mergedInto != nil || f.outline.Write().Text != f.untouched
}

// sortedFiles returns the files in the order of their paths.
func (m *migration) sortedFiles() []*file {
	return slices.SortedFunc(maps.Values(m.files), func(a, b *file) int { return strings.Compare(a.real, b.real) })
}

// changes returns the plan so far.
func (m *migration) changes() []fixes.Change {
	var changes []fixes.Change
	for _, f := range m.sortedFiles() {
		changes = append(changes, f.changes()...)
	}
	return append(changes, m.recordChanges()...)
}

func (f *file) changes() []fixes.Change {
	var changes []fixes.Change
	if (f.moved() || f.mergedInto != nil) && !f.linked {
		changes = append(changes, fixes.Change{Old: f.old, Deleted: true})
	}
	switch text := f.outline.Write().Text; {
	case f.mergedInto != nil, text == f.untouched && !f.moved():
		return changes
	case f.old == nil, f.moved():
		return append(changes, fixes.Change{Old: &source.File{Path: f.path, Real: f.real}, New: text, Created: true})
	default:
		return append(changes, fixes.Change{Old: f.old, New: text})
	}
}

// holder returns the object that holds an agent's settings or, for "", the top-level ones.
func (f *file) holder(agentID string) *outline.Entry {
	root := f.outline.Root
	if agentID == "" || f.doc.Root.YAML {
		return root
	}
	return root.Ensure(outline.Object("agents")).Ensure(outline.Object(agentID))
}

// ruleList returns the list of an agent's rules or, for "", of the top-level ones.
func (f *file) ruleList(agentID string) *outline.Entry {
	return f.holder(agentID).Ensure(outline.List(opencode.V2.RulesKey))
}

// destination returns the file that holds this one's text in the end.
func (f *file) destination() *file {
	if f.mergedInto != nil {
		return f.mergedInto
	}
	return f
}
