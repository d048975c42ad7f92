package skills

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"ocvet/fixes"
	"ocvet/internal/envelope"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/source"
	"ocvet/internal/words"
	"ocvet/registry"
)

// Toggle is what the answers of enable and disable share.
type Toggle struct {
	Envelope
	*Resolved
	Reason  string `json:"reason,omitempty"`
	Message string `json:"message,omitempty"`
	Planned bool   `json:"planned,omitempty"`
	*Written
	RolledBack bool `json:"rolledBack,omitempty"`

	s *invocation
}

// Resolved is set once the skill is known.
type Resolved struct {
	ID          string `json:"id"`
	DryRun      bool   `json:"dryRun"`
	CallerAgent string `json:"callerAgent"`
	Before      Hit    `json:"before"`
	Changed     bool   `json:"changed"`
}

// Written is set once the config was written, even if it was then put back.
type Written struct {
	Backup       *string      `json:"backup"`
	SidecarPath  *string      `json:"sidecar"`
	Verification Verification `json:"verification"`
}

// start makes the answer that for one skill of a batch.
func (t *Toggle) start(batch *invocation, id string) {
	t.Envelope.Envelope = batch.Envelope.Envelope
	t.Warnings = []string{}
	own := *batch
	own.Envelope = &t.Envelope
	own.query.ID = id
	t.s = &own
}

// resolved fills in what is known once the skill is, and returns the caller's effect for it.
func (t *Toggle) resolved(id string) policy.Effect {
	effect, hit := t.s.hit(t.s.caller, id)
	t.Resolved = &Resolved{ID: id, DryRun: t.s.query.DryRun, CallerAgent: t.s.caller.ID, Before: hit}
	return effect
}

// plan is the edits for some skills, before they are written.
type plan struct {
	// draft has the configs' new text.
	draft *fixes.Draft
	edits []*plannedEdit
	// recorded is set if the sidecar will be right.
	recorded bool
}

// plannedEdit is the change of one skill's rule.
type plannedEdit struct {
	*invocation
	answer *Toggle
	file   *source.File
	// record is the sidecar's new entry, if it gets one.
	record []registry.Entry
	// effect is that of the rule that is added or removed.
	effect policy.Effect
	// judge fills in Expected and OK, and says what went wrong or needs a warning.
	// It is given the rule that decides, in words.
	judge func(v *Verification, decider string) (problem string)
	// problem is what judge said of the written files.
	problem string
}

// commit takes a command through the pipeline. makePlan works on fresh answers
// each time that it is called, and returns nil if there is nothing to write.
func commit(setup *opencode.Setup, writer *fixes.Writer, makePlan func(*fixes.Draft) *plan) {
	var p *plan
	receipt, err := writer.Commit(fixes.Job{
		Setups: []*opencode.Setup{setup},
		Plan: func(setups []*opencode.Setup) *fixes.Draft {
			p = makePlan(fixes.Start(setups...))
			if p != nil && p.edits[0].answer.DryRun {
				p.preview()
				p = nil
			}
			if p == nil {
				return nil
			}
			return p.withRecords()
		},
		Verify: func(setups []*opencode.Setup) bool { return p.verify(setups[0]) },
	})
	if p != nil {
		p.finish(receipt, err)
	}
}

// preview completes the answers of a dry run.
func (p *plan) preview() {
	for _, e := range p.edits {
		e.answer.Planned = true
		if _, problem := e.verify(p.draft.Setups[0]); problem != "" {
			e.Warn(problem)
		}
	}
}

// withRecords returns the draft with the sidecar's change.
func (p *plan) withRecords() *fixes.Draft {
	old := p.edits[0].Sidecar
	var ids []string
	var records []registry.Entry
	for _, e := range p.edits {
		ids = append(ids, e.answer.ID)
		records = append(records, e.record...)
	}
	if len(records) == 0 && !slices.ContainsFunc(ids, func(id string) bool { return old.Record(id) != nil }) {
		p.recorded = old.Err == nil
		return p.draft
	}
	text, err := old.Replacing(ids, records)
	if err := cmp.Or(err, old.Irreplaceable()); err != nil {
		p.edits[0].Warn("the sidecar was not saved: " + err.Error())
		return p.draft
	}
	p.recorded = true
	return p.draft.With(fixes.Change{
		Old: old.File, New: text, Created: !old.Exists, IsRecord: true, Disposable: old.Err == nil,
	})
}

// verify judges the files as they are read back.
func (p *plan) verify(after *opencode.Setup) bool {
	ok := true
	for _, e := range p.edits {
		e.answer.Written = &Written{}
		e.answer.Verification, e.problem = e.verify(after)
		ok = ok && e.answer.Verification.OK
	}
	return ok
}

// finish completes the answers with what became of the write.
func (p *plan) finish(receipt fixes.Receipt, err error) {
	why := "the files changed meanwhile; run it again"
	for _, e := range slices.Backward(p.edits) {
		if e.answer.Written != nil && !e.answer.Verification.OK {
			why = e.problem
		}
	}
	for _, e := range p.edits {
		t := e.answer
		if backup := receipt.Backups[e.file.Real]; t.Written != nil && backup != "" {
			t.Backup = new(filepath.ToSlash(backup))
		}
		switch {
		case errors.Is(err, fixes.ErrVerification) && t.Written != nil:
			t.Verification.OK = false
			t.RolledBack = true
			t.Message = ""
			t.Fail(envelope.VerificationFailed, why+". The config is as it was")
		case err != nil:
			t.Written = nil
			t.Message = ""
			t.Fail(envelope.CodeOf(err), err.Error())
		default:
			e.succeed(receipt.RecordErr, p.recorded)
		}
	}
}

func (e *plannedEdit) succeed(recordErr error, recorded bool) {
	e.answer.Changed = true
	if e.problem != "" {
		e.Warn(e.problem)
	}
	if recordErr != nil {
		e.Warn("the sidecar was not saved: " + recordErr.Error())
	} else if recorded {
		e.answer.SidecarPath = new(e.path(e.Sidecar.File))
	}
	var others []string
	for _, other := range e.answer.Verification.Diverged {
		if !other.Hidden {
			others = append(others, fmt.Sprintf("%s (%s)", other.ID, other.Effect))
		}
	}
	if others != nil {
		e.Warn("other agents differ: " + words.List(others))
	}
}
