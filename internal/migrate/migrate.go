// Package migrate rewrites V1 setups in V2's dialect, and proves that no
// restriction is lost on the way.
//
// It works in three steps. Each file is converted by itself. Then each stage is
// compared with what V1 made of it, and mended with the rules that V1's defaults
// and its way of merging call for. What still differs is reported.
package migrate

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"ocvet/fixes"
	"ocvet/internal/opencode"
	"ocvet/internal/session"
	"ocvet/internal/settings"
	"ocvet/internal/workspace"
)

// Mode says how far a migration goes.
type Mode uint8

// The modes.
const (
	// Check compares the files as they are.
	Check Mode = iota
	// Preview works out the new files, and writes nothing.
	Preview
	Write
)

var onV2 = opencode.Choice{Generation: opencode.V2, Why: "migrated"}

// errLooser is the guard's reason to refuse a plan whose proof fails.
var errLooser = errors.New("it cannot be proven that V2 would be as strict as V1")

// migration is one plan in the making.
type migration struct {
	tree   *workspace.Tree
	stages []*stage
	// start holds the V1 setup of each stage.
	start *fixes.Draft
	// files are those that may change, by where they will be, past any link.
	files map[string]*file
	// converted holds the files by where they were.
	converted map[string]*file
	remarks   []remark
	obstacles []remark
	// surveyedSkills and surveyedLayers have had their remarks.
	surveyedSkills map[skillSets]bool
	surveyedLayers map[*opencode.Layer]bool
}

// Run migrates the setups of a session, which must have been opened as V1's.
func Run(opened *session.Session, mode Mode) (*Result, error) {
	var result *Result
	plan := func(current []*opencode.Setup) *fixes.Draft {
		var draft *fixes.Draft
		result, draft = newMigration(opened, current).plan(mode)
		return draft
	}
	stages, err := stageSetups(opened.Setups)
	if err != nil {
		return nil, err
	}
	if mode != Write {
		plan(stages)
		return result, nil
	}
	receipt, err := fixes.NewWriter().Commit(fixes.Job{Setups: stages, Plan: plan})
	if err != nil {
		return nil, err
	}
	result.recordWrite(receipt)
	return result, nil
}

func newMigration(opened *session.Session, setups []*opencode.Setup) *migration {
	m := &migration{
		tree:           setups[0].Tree(),
		start:          fixes.Start(setups...),
		files:          map[string]*file{},
		converted:      map[string]*file{},
		surveyedSkills: map[skillSets]bool{},
		surveyedLayers: map[*opencode.Layer]bool{},
	}
	shared := newAnswers()
	for i, asIs := range m.start.Preview(nil, onV2).Setups {
		m.stages = append(m.stages, newStage(setups[i], asIs, shared))
	}
	if opened.Settings.Host == opencode.V1 {
		m.note(m.stages[0].anyPlace(), `the settings in `+settings.FileName+` say "host": "v1"; change that to "v2"`)
	}
	m.noteSamples(opened.Setups)
	for _, dir := range opened.Unreadable {
		m.obstruct(dir.Start(), "this folder could not be searched for setups", "make it readable, or exclude it")
	}
	return m
}

// plan returns the result and, unless something stands in the way, what to write.
func (m *migration) plan(mode Mode) (*Result, *fixes.Draft) {
	for _, s := range m.stages {
		m.convertStage(s)
	}
	if mode == Check || len(m.obstacles) > 0 {
		return m.resultAsIs(mode), nil
	}
	m.mendStages()
	draft, err := m.start.Rewrite(m.changes(), onV2, m.prove)
	if err != nil {
		m.refuse(err)
		return m.resultAsIs(mode), nil
	}
	return m.resultOf(mode, draft), draft
}

// mendStages goes from the global folder inwards, since a project inherits what
// was added around it. The stages of one depth share their reloads.
func (m *migration) mendStages() {
	byDepth := map[int][]*stage{}
	for _, s := range m.stages {
		if s.pending && s.mendable() {
			byDepth[s.depth()] = append(byDepth[s.depth()], s)
		}
	}
	for _, depth := range slices.Sorted(maps.Keys(byDepth)) {
		m.mend(byDepth[depth])
	}
}

// mendStep adds to a stage's files. now is the plan so far, as V2 reads it.
type mendStep func(s *stage, now *opencode.Setup)

// mend takes each step in all the stages. It reads the plan again only after a step that changed it.
func (m *migration) mend(stages []*stage) {
	setups := make([]*opencode.Setup, len(stages))
	for i, s := range stages {
		setups[i] = s.v1
	}
	var preview *fixes.Draft
	var previewed []fixes.Change
	for _, step := range []mendStep{m.addDefaults, m.mendTop, m.mendAgents, m.markAsV2} {
		changes := m.changes()
		if preview == nil || !slices.EqualFunc(changes, previewed, isSameChange) {
			preview = fixes.Start(setups...).Preview(changes, onV2)
			previewed = changes
		}
		for i, now := range preview.Setups {
			step(stages[i], now)
		}
	}
}

func isSameChange(a, b fixes.Change) bool { return a.Old.Real == b.Old.Real && a.New == b.New }

// prove is the ground on which the guard lets the files be rewritten: in no
// stage does any agent get a weaker effect for any request. What comes of a
// start or of variables that no file should answer for is only reported.
func (m *migration) prove(_, after []*opencode.Setup) error {
	var failed error
	for i, s := range m.stages {
		if !s.pending {
			continue
		}
		s.left = s.compare(after[i])
		for _, found := range s.left {
			if s.mendable() && found.breaksProof {
				found.advice = cmp.Or(found.advice, "no file that ocvet can edit has the last word here; "+
					"move this rule to the config that decides, or remove it")
				m.obstacles = append(m.obstacles, found)
				failed = errLooser
			}
		}
	}
	return failed
}

func (m *migration) refuse(err error) {
	if len(m.obstacles) == 0 {
		m.obstacles = []remark{{kind: Unproven, subject: "file", message: "the edits were refused: " + err.Error()}}
	}
}
