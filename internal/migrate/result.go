package migrate

import (
	"cmp"
	"slices"

	"ocvet/fixes"
	"ocvet/internal/access"
	"ocvet/internal/migrate/outline"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/secrets"
	"ocvet/internal/source"
)

// Kind says in which way V2 differs. Its text is stable.
type Kind string

// The kinds.
const (
	// Looser is a restriction that is lost.
	Looser Kind = "looser"
	// Unproven is something that could not be compared.
	Unproven Kind = "unproven"
	// Manual is something that only a person can carry over.
	Manual   Kind = "manual"
	Stricter Kind = "stricter"

	// note is no difference, but worth knowing.
	note Kind = "note"
)

// kinds are in the order of the report.
var kinds = []Kind{Looser, Unproven, Manual, Stricter, note}

// Result is what a migration did or would do, and what it leaves.
type Result struct {
	SchemaVersion int `json:"schemaVersion"`
	// Migrated is set if there was nothing to do, since the files are V2's already.
	Migrated bool `json:"alreadyMigrated"`
	// Written is set once the files are changed on the disk.
	Written bool   `json:"written"`
	Files   []File `json:"files"`
	// Obstacles are why no file can be changed.
	Obstacles   []Difference `json:"obstacles"`
	Differences []Difference `json:"differences"`
	Notes       []Note       `json:"notes"`

	Mode    Mode           `json:"-"`
	Changes []fixes.Change `json:"-"`
}

// File is one file that changes.
type File struct {
	File string `json:"file"`
	// Change is rewritten, created, moved or merged. For the last two, To is the new file.
	Change string  `json:"change"`
	To     *string `json:"to"`
	Backup *string `json:"backup"`

	real string
}

// Difference is one thing that V2 does otherwise than V1.
type Difference struct {
	Kind    Kind   `json:"kind"`
	Subject string `json:"subject"`
	access.Place
	Agents []string `json:"agents"`
	policy.Request
	// Before and After are set if the request gets another effect.
	Before  policy.Effect `json:"before,omitempty"`
	After   policy.Effect `json:"after,omitempty"`
	Message string        `json:"message"`
	Advice  string        `json:"advice,omitempty"`
}

// Note is something to know that changes no decision.
type Note struct {
	access.Place
	Message string `json:"message"`
}

// Settled reports whether nothing is left to look at.
func (r *Result) Settled() bool { return len(r.Obstacles)+len(r.Differences) == 0 }

// remark is a difference or a note, at its place in the files that were read.
type remark struct {
	kind            Kind
	subject         string
	at              source.Span
	agents          []string
	request         policy.Request
	before, after   policy.Effect
	message, advice string
	// carried is set if the rewriting puts an end to it.
	carried bool
	// breaksProof is set if files must not be written that have it.
	breaksProof bool
}

func settingRequest(path string) policy.Request {
	return policy.Request{Action: "setting", Resource: path}
}

func agentRequest(id string) policy.Request {
	return policy.Request{Action: opencode.V2.Subagent, Resource: id}
}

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

// joined makes one of the remarks that differ only in their agents. placeOf says which spans are one place.
func joined[Place comparable](remarks []remark, placeOf func(source.Span) Place) []remark {
	type identity struct {
		place         Place
		message       string
		request       policy.Request
		before, after policy.Effect
	}
	var kept []remark
	known := map[identity]int{}
	for _, r := range remarks {
		id := identity{place: placeOf(r.at), message: r.message, request: r.request, before: r.before, after: r.after}
		at, seen := known[id]
		if !seen {
			known[id] = len(kept)
			kept = append(kept, r)
			continue
		}
		kept[at].agents = append(kept[at].agents, r.agents...)
		kept[at].breaksProof = kept[at].breaksProof || r.breaksProof
	}
	return kept
}

// differencesOf returns remarks as differences, losses first.
func differencesOf(remarks []remark, placeOf func(source.Span) access.Place) []Difference {
	differences := []Difference{}
	for _, r := range joined(remarks, func(at source.Span) string { return placeOf(at).String() }) {
		agents := slices.Compact(slices.Sorted(slices.Values(r.agents)))
		differences = append(differences, Difference{
			Kind: r.kind, Subject: r.subject, Place: placeOf(r.at), Agents: append([]string{}, agents...),
			Request: r.request, Before: r.before, After: r.after, Message: secrets.Mask(r.message), Advice: r.advice,
		})
	}
	slices.SortStableFunc(differences, func(a, b Difference) int {
		return cmp.Or(slices.Index(kinds, a.Kind)-slices.Index(kinds, b.Kind), a.Compare(b.Place))
	})
	return differences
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
			listed.Change, listed.To = "merged", new(m.tree.Shown(f.mergedInto.path))
		case change.Deleted:
			listed.Change, listed.To = "moved", new(m.tree.Shown(f.path))
		case change.Created && f.moved() && !f.linked:
			continue
		case change.Created:
			listed.Change = "created"
		}
		files = append(files, listed)
	}
	return files
}

func (r *Result) recordWrite(receipt fixes.Receipt) {
	r.Written = len(r.Files) > 0
	for i, listed := range r.Files {
		if backup := receipt.Backups[listed.real]; backup != "" {
			r.Files[i].Backup = &backup
		}
	}
}
