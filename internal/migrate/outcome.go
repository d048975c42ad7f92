package migrate

import (
	"cmp"
	"slices"

	"ocvet/fixes"
	"ocvet/internal/access"
	"ocvet/internal/migrate/outline"
	"ocvet/internal/source"
)

// This file turns a plan and its remarks into a Result.

// reported returns the stages whose differences count. On this machine that is
// the whole setup, since the others are only its parts.
func (m *migration) reported() []*stage {
	pending := slices.DeleteFunc(slices.Clone(m.stages), func(s *stage) bool { return !s.pending })
	if m.tree.Live() && len(pending) > 0 {
		return pending[len(pending)-1:]
	}
	return pending
}

// resultAsIs says what V2 would do with the old files.
func (m *migration) resultAsIs(mode Mode) *Result {
	// Notes tell of the rewriting.
	remarks := slices.DeleteFunc(slices.Clone(m.remarks), func(r remark) bool { return r.kind == note && r.subject == "" })
	for _, s := range m.reported() {
		remarks = append(remarks, s.compare(s.asIs)...)
	}
	for _, s := range m.stages {
		remarks = append(remarks, s.leftovers(s.asIs)...)
	}
	return m.result(mode, remarks, func(at source.Span) access.Place { return access.PlaceOf(m.stages[0].v1, at) })
}

// resultOf says what is left once a draft is written.
func (m *migration) resultOf(mode Mode, draft *fixes.Draft) *Result {
	remarks := slices.DeleteFunc(slices.Clone(m.remarks), func(r remark) bool { return r.carried })
	for _, s := range m.reported() {
		remarks = append(remarks, s.left...)
	}
	for i, s := range m.stages {
		remarks = append(remarks, s.leftovers(draft.Setups[i])...)
	}
	result := m.result(mode, remarks, m.placesAfter())
	result.Changes = draft.Changes
	result.Files = m.fileList(draft.Changes)
	return result
}

func (m *migration) result(mode Mode, remarks []remark, placeOf func(source.Span) access.Place) *Result {
	for _, s := range m.stages {
		if s.pending {
			remarks = append(remarks, s.caveats()...)
		}
	}
	result := &Result{
		SchemaVersion: 1, Mode: mode, Files: []File{}, Differences: []Difference{}, Notes: []Note{},
		Obstacles: differencesOf(m.obstacles, placeOf),
	}
	for _, found := range differencesOf(remarks, placeOf) {
		if found.Kind == note {
			result.Notes = append(result.Notes, Note{Place: found.Place, Message: found.Message})
		} else {
			result.Differences = append(result.Differences, found)
		}
	}
	result.Migrated = len(m.reported()) == 0 && result.Settled()
	return result
}

// placesAfter returns where the text of the old files is in the new ones.
func (m *migration) placesAfter() func(source.Span) access.Place {
	// written holds the new text that each changed file ends up in.
	written := map[*file]outline.Written{}
	for _, f := range m.converted {
		if f.changed() {
			written[f] = f.destination().outline.Write()
		}
	}
	return func(at source.Span) access.Place {
		place := access.PlaceOf(m.stages[0].v1, at)
		if at.File == nil {
			return place
		}
		f := m.converted[at.File.Real]
		text, changed := written[f]
		if !changed || at.File != f.doc.File {
			return place
		}
		return access.Place{File: new(m.tree.Shown(f.destination().path)), Line: new(text.LineOf(at))}
	}
}

func (m *migration) fileList(changes []fixes.Change) []File {
	files := []File{}
	for _, change := range changes {
		listed := File{File: m.tree.Shown(change.Old.Path), Change: "rewritten", real: change.Old.Real}
		f := cmp.Or(m.converted[listed.real], m.files[listed.real])
		switch {
		case change.Deleted && f.mergedInto != nil:
			listed.Change = "merged"
			listed.To = new(m.tree.Shown(f.mergedInto.path))
		case change.Deleted:
			listed.Change = "moved"
			listed.To = new(m.tree.Shown(f.path))
		case change.Created && f.moved() && !f.linked:
			continue
		case change.Created:
			listed.Change = "created"
		}
		files = append(files, listed)
	}
	return files
}
