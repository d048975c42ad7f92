package skills

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"ocvet/fixes"
	"ocvet/internal/access"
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

// resolved fills in what is known once the skill is, and returns the caller's effect for it.
func (t *Toggle) resolved(s *invocation, q Query, id string) policy.Effect {
	effect, hit := s.hit(s.caller, id)
	t.Resolved = &Resolved{ID: id, DryRun: q.DryRun, CallerAgent: s.caller.ID, Before: hit}
	return effect
}

// plannedEdit is the change of one skill's rule, before it is written.
type plannedEdit struct {
	*invocation
	answer *Toggle
	// draft has the config's new text.
	draft *fixes.Draft
	file  *source.File
	// record is the sidecar's new entry, if it gets one.
	record []registry.Entry
	// effect is that of the rule that is added or removed.
	effect policy.Effect
	// judge fills in Expected and OK, and says what went wrong or needs a warning.
	// It is given the rule that decides, in words.
	judge func(v *Verification, decider string) (problem string)

	// problem is what judge said of the written files.
	problem string
	// recorded is set if the sidecar will be right.
	recorded bool
}

// commit takes a command through the pipeline. plan works on a fresh answer each
// time that it is called, and returns nil if there is nothing to write.
func commit(setup *opencode.Setup, writer *fixes.Writer, plan func(*fixes.Draft) *plannedEdit) {
	var e *plannedEdit
	receipt, err := writer.Commit(fixes.Job{
		Setups: []*opencode.Setup{setup},
		Plan: func(setups []*opencode.Setup) *fixes.Draft {
			e = plan(fixes.Start(setups...))
			switch {
			case e == nil:
				return nil
			case e.answer.DryRun:
				e.preview()
				return nil
			default:
				return e.withRecord()
			}
		},
		Verify: func(setups []*opencode.Setup) bool { return e.verifyWritten(setups[0]) },
	})
	if e != nil && !e.answer.DryRun {
		e.finish(receipt, err)
	}
}

// preview completes the answer of a dry run.
func (e *plannedEdit) preview() {
	e.answer.Planned = true
	if _, problem := e.verify(e.draft.Setups[0]); problem != "" {
		e.warn(problem)
	}
}

// withRecord returns the draft with the sidecar's change.
func (e *plannedEdit) withRecord() *fixes.Draft {
	old := e.Sidecar
	if len(e.record) == 0 && old.Record(e.answer.ID) == nil {
		e.recorded = old.Err == nil
		return e.draft
	}
	text, err := old.Rewritten(e.answer.ID, e.record...)
	if err := cmp.Or(err, old.Irreplaceable()); err != nil {
		e.warn("the sidecar was not saved: " + err.Error())
		return e.draft
	}
	e.recorded = true
	return e.draft.With(fixes.Change{
		Old: old.File, New: text, Created: !old.Exists, IsRecord: true, Disposable: old.Err == nil,
	})
}

func (e *plannedEdit) verifyWritten(after *opencode.Setup) bool {
	e.answer.Written = &Written{}
	e.answer.Verification, e.problem = e.verify(after)
	return e.answer.Verification.OK
}

// finish completes the answer with what became of the write.
func (e *plannedEdit) finish(receipt fixes.Receipt, err error) {
	t := e.answer
	if backup := receipt.Backups[e.file.Real]; t.Written != nil && backup != "" {
		t.Backup = new(filepath.ToSlash(backup))
	}
	switch {
	case errors.Is(err, fixes.ErrVerification) && t.Written != nil:
		t.Verification.OK = false
		t.RolledBack = true
		t.Message = ""
		why := cmp.Or(e.problem, "the files changed meanwhile; run it again")
		t.fail(verificationFailed, why+". The config is as it was")
	case err != nil:
		t.Written = nil
		t.Message = ""
		t.fail(codeOf(err), err.Error())
	case t.Written != nil:
		e.succeed(receipt)
	}
}

// codeOf tells a write that was refused from one that went wrong.
func codeOf(err error) string {
	switch {
	case errors.Is(err, fixes.ErrReadOnly):
		return configReadOnly
	case errors.Is(err, fixes.ErrHardLinked) || errors.Is(err, fixes.ErrChanged):
		return editRefused
	default:
		return internalError
	}
}

func (e *plannedEdit) succeed(receipt fixes.Receipt) {
	e.answer.Changed = true
	if e.problem != "" {
		e.warn(e.problem)
	}
	if receipt.RecordErr != nil {
		e.warn("the sidecar was not saved: " + receipt.RecordErr.Error())
	} else if e.recorded {
		e.answer.SidecarPath = new(e.path(e.Sidecar.File))
	}
	var others []string
	for _, other := range e.answer.Verification.Diverged {
		if !other.Hidden {
			others = append(others, fmt.Sprintf("%s (%s)", other.ID, other.Effect))
		}
	}
	if others != nil {
		e.warn("other agents differ: " + words.List(others))
	}
}

// unparsable refuses a config that has no tree to edit.
func (s *invocation) unparsable(layer *opencode.Layer) {
	const advice = "mend that first, as ocvet check shows"
	err := layer.Doc.Err
	if err == nil {
		s.fail(configUnparsable, fmt.Sprintf("%s: it holds no object; %s", s.path(layer.Doc.File), advice))
		return
	}
	code := configUnparsable
	if !err.Checked() {
		code = editRefused
	}
	s.fail(code, fmt.Sprintf("%s: %v; %s", access.PlaceOf(s.Setup, err.At), err, advice))
}
