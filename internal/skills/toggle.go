package skills

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"ocvet/fixes"
	"ocvet/internal/access"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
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

// Verification is what the files gave when they were read again.
type Verification struct {
	OK          bool         `json:"ok"`
	Via         string       `json:"via"`
	Caller      string       `json:"caller"`
	Expected    string       `json:"expected"`
	Actual      string       `json:"actual"`
	Effect      string       `json:"effect"`
	BeforeCount int          `json:"beforeCount"`
	Count       int          `json:"count"`
	Diverged    []Divergence `json:"diverged"`
}

// Divergence is an agent that gets another effect than the caller.
type Divergence struct {
	AgentEffect
	Hidden bool `json:"hidden"`
	Count  int  `json:"count"`
}

const noGlobalFolder = "the repository has no global folder"

// plannedEdit is one planned change of a rule.
type plannedEdit struct {
	draft *fixes.Draft
	// file is the config. record is the sidecar's new entry, if it gets one.
	file   *source.File
	record []registry.Entry
	// effect is that of the rule that is added or removed.
	effect policy.Effect
	// verify fills in Expected and OK, and says what went wrong or needs a warning.
	verify func(v *Verification, blocker string) (problem string)
}

// run takes a command through the pipeline. plan works on a fresh answer each
// time that it is called, and returns nil if there is nothing to write.
func (t *Toggle) run(setup *opencode.Setup, writer *fixes.Writer, plan func(*opencode.Setup) (*invocation, *plannedEdit)) {
	var s *invocation
	var e *plannedEdit
	var problem string
	var recorded bool
	verify := func(setups []*opencode.Setup) bool {
		t.Written = &Written{}
		t.Verification, problem = s.verify(setups[0], t.ID, e, false)
		return t.Verification.OK
	}
	receipt, err := writer.Commit(fixes.Job{Setups: []*opencode.Setup{setup}, Verify: verify, Plan: func(setups []*opencode.Setup) *fixes.Draft {
		if s, e = plan(setups[0]); e == nil {
			return nil
		}
		if t.Planned = t.DryRun; t.DryRun {
			if _, problem := s.verify(e.draft.Setups[0], t.ID, e, true); problem != "" {
				s.warn(problem)
			}
			return nil
		}
		var draft *fixes.Draft
		draft, recorded = s.withRecord(t.ID, e)
		return draft
	}})
	if t.Written != nil && receipt.Backups[e.file.Real] != "" {
		t.Backup = new(filepath.ToSlash(receipt.Backups[e.file.Real]))
	}
	switch {
	case errors.Is(err, fixes.ErrVerification) && t.Written != nil:
		t.Verification.OK, t.RolledBack, t.Message = false, true, ""
		t.fail("verification_failed", cmp.Or(problem, "the files changed meanwhile; run it again")+". The config is as it was")
	case err != nil:
		t.Written, t.Message = nil, ""
		t.fail(internalError, err.Error())
	case t.Written != nil:
		t.finish(s, problem, recorded, receipt)
	}
}

func (t *Toggle) finish(s *invocation, problem string, recorded bool, receipt fixes.Receipt) {
	t.Changed = true
	if problem != "" {
		s.warn(problem)
	}
	if receipt.RecordErr != nil {
		s.warn("the sidecar was not saved: " + receipt.RecordErr.Error())
	} else if recorded {
		t.SidecarPath = new(s.path(s.Sidecar.File))
	}
	var others []string
	for _, other := range t.Verification.Diverged {
		if !other.Hidden {
			others = append(others, fmt.Sprintf("%s (%s)", other.ID, other.Effect))
		}
	}
	if others != nil {
		s.warn("other agents differ: " + words.List(others))
	}
}

// withRecord adds the sidecar's change to an edit's draft, and reports whether
// the sidecar will then be right.
func (s *invocation) withRecord(id string, e *plannedEdit) (*fixes.Draft, bool) {
	old := s.Sidecar
	if len(e.record) == 0 && old.Record(id) == nil {
		return e.draft, old.Err == nil
	}
	text, err := old.Rewritten(id, e.record...)
	if err = cmp.Or(err, old.Irreplaceable()); err != nil {
		s.warn("the sidecar was not saved: " + err.Error())
		return e.draft, false
	}
	return e.draft.With(fixes.Change{Old: old.File, New: text, Created: !old.Exists, IsRecord: true, Disposable: old.Err == nil}), true
}

func (s *invocation) verify(after *opencode.Setup, id string, e *plannedEdit, dryRun bool) (Verification, string) {
	count := func(agent *opencode.Agent) int {
		n := 0
		for _, r := range agent.Rules {
			if edit.Blocks(r) && r.ResourceNode.Text == id && r.Effect == e.effect {
				n++
			}
		}
		return n
	}
	reread := &invocation{Setup: after}
	caller, _ := after.Caller(s.caller.ID)
	effect, hit := reread.hit(caller, id)
	v := Verification{
		Via: "reload", Caller: caller.ID, Actual: string(effect), Effect: string(effect),
		BeforeCount: count(s.caller), Count: count(caller), Diverged: []Divergence{},
	}
	for _, agent := range after.Agents {
		if own, _ := reread.hit(agent, id); own != effect {
			v.Diverged = append(v.Diverged, Divergence{AgentEffect{agent.ID, own}, agent.Hidden, count(agent)})
		}
	}
	problem := e.verify(&v, reread.describe(hit))
	if r := hit.decider; r != nil && (!v.OK || dryRun) { // the file stays as it was, so its old lines count
		for _, old := range s.caller.Rules {
			if old.Agent == r.Agent && old.Key() == r.Key() && old.Effect == r.Effect {
				problem = e.verify(&v, s.describe(Hit{decider: old}))
			}
		}
	}
	return v, problem
}

func (t *Toggle) resolved(s *invocation, q Query, id string) policy.Effect {
	effect, hit := s.hit(s.caller, id)
	t.Resolved = &Resolved{ID: id, DryRun: q.DryRun, CallerAgent: s.caller.ID, Before: hit}
	return effect
}

// unparsable refuses a config that has no tree to edit.
func (s *invocation) unparsable(layer *opencode.Layer) {
	code, path, cause := "config_unparsable", s.path(layer.Doc.File), "it holds no object"
	if err := layer.Doc.Err; err != nil {
		if path, cause = access.PlaceOf(s.Setup, err.At).String(), err.Cause; !err.Checked() {
			code = internalError
		}
	}
	s.fail(code, fmt.Sprintf("%s: %s; mend that first, as ocvet check shows", path, cause))
}
