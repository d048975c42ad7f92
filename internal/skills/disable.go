package skills

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ocvet/fixes"
	"ocvet/internal/finding"
	"ocvet/internal/linediff"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/policy"
	"ocvet/internal/source"
	"ocvet/internal/words"
	"ocvet/internal/workspace"
	"ocvet/registry"
)

// Disabling is the answer of disable.
type Disabling struct {
	Toggle
	Effect       policy.Effect `json:"effect"`
	TargetFile   string        `json:"targetFile,omitempty"`
	ConfigNotes  []string      `json:"configNotes,omitzero"`
	CreatedBlock *bool         `json:"createdBlock,omitempty"`
	Diff         []string      `json:"diff,omitzero"`
}

// Disable adds a marked rule for a skill to the global config.
func Disable(setup *opencode.Setup, q Query, writer *fixes.Writer) *Disabling {
	d := &Disabling{}
	d.run(setup, writer, func(setup *opencode.Setup) (*invocation, *plannedEdit) {
		*d = Disabling{Effect: q.Effect}
		s := begin("disable", setup, q, &d.Envelope)
		return s, d.plan(s, q)
	})
	return d
}

func (d *Disabling) plan(s *invocation, q Query) *plannedEdit {
	skill, _ := s.resolve(q, true)
	if skill == nil {
		return nil
	}
	id, effect := skill.ID, d.resolved(s, q, skill.ID)
	if s.ConfigDir.Path == "" {
		s.fail(internalError, noGlobalFolder+`; name one under "global" in the settings`)
		return nil
	}
	t := s.target()
	d.TargetFile, d.ConfigNotes = s.pathOf(t.entry.Path), t.notes
	var ownedAsk *opencode.Rule
	for _, r := range edit.Blockers(s.Setup)[id] {
		if r.Effect == policy.Ask && edit.OriginOf(s.Setup, r) != edit.NotOwned {
			ownedAsk = r
		}
	}
	switch denied := s.globalDeny(id); {
	case effect == policy.Deny:
		d.alreadyDenied(d.Before.decider, fmt.Sprintf("%q is already disabled for agent %q, by %s", id, s.caller.ID, s.describe(d.Before)))
	case q.Effect == policy.Ask && denied != nil: // asking would lift it for other agents or projects
		d.alreadyDenied(denied, fmt.Sprintf("%q is already disabled by %s, which never becomes ask", id, s.describe(Hit{decider: denied})))
		s.warn(fmt.Sprintf("agent %q still gets %s, by %s", s.caller.ID, effect, s.describe(d.Before)))
	case ownedAsk != nil && q.Effect == policy.Ask:
		d.Reason, d.Message = "already_disabled", fmt.Sprintf("%q already has a rule that asks first", id)
	case t.layer != nil && !t.layer.Doc.Root.Is(source.Object):
		s.unparsable(t.layer)
	case strings.ContainsAny(id, "*?"):
		s.fail(internalError, fmt.Sprintf("a rule for %q would be a wildcard; rename the skill", id))
	default:
		e, err := d.draft(s, t, ownedAsk)
		if err == nil {
			return e
		}
		if errors.Is(err, edit.ErrMisshapen) {
			s.fail("config_unparsable", fmt.Sprintf("%s: %v; mend that first, as ocvet check shows", d.TargetFile, err))
		} else {
			s.fail(internalError, fmt.Sprintf("%s was left alone: %v; edit it by hand", d.TargetFile, err))
		}
	}
	return nil
}

func (d *Disabling) alreadyDenied(by *opencode.Rule, message string) {
	if d.Reason, d.Message = "already_disabled", message; by == nil || by.Resource != d.ID {
		d.Reason = "covered_by_broader_rule"
	}
}

// globalDeny returns the rule by which the global config alone denies a skill, or nil.
func (s *invocation) globalDeny(id string) *opencode.Rule {
	for _, r := range slices.Backward(s.Top) {
		if r.Layer.Folder == s.ConfigDir.Path && r.Contains(opencode.SkillRequest(id)) {
			if r.Effect == policy.Deny {
				return r
			}
			break
		}
	}
	return nil
}

// warnOfSideEffects names what a new rule does beside what was asked.
func (d *Disabling) warnOfSideEffects(s *invocation, after *opencode.Setup) {
	var lifted []string
	for _, agent := range after.Agents {
		now, was := agent.Access.Decide(opencode.SkillRequest(d.ID)), s.Agent(agent.ID).Access.Decide(opencode.SkillRequest(d.ID))
		if !agent.Internal() && now.Effect.Weaker(was.Effect) {
			lifted = append(lifted, agent.ID)
		}
	}
	if lifted != nil {
		s.warn(fmt.Sprintf("the rule comes after the built-in deny of %s, which can now ask for the skill too", words.List(lifted)))
	}
	if len(edit.Blockers(after)[d.ID]) > 1 {
		s.warn("another rule names this skill too, so enable will refuse until one of them is removed")
	}
}

func (d *Disabling) draft(s *invocation, t target, ownedAsk *opencode.Rule) (*plannedEdit, error) {
	draft := fixes.Start(s.Setup)
	if t.layer == nil {
		// A file may have come since the setup was read. The writer then asks for a new plan.
		if t.entry.Kind != workspace.Missing && t.entry.Kind != workspace.File {
			return nil, errors.New("it is a folder, or git ignores it")
		}
		draft = draft.With(fixes.Change{Old: s.Tree().Stub(t.entry), New: "{}\n", Created: true})
		if t.layer = draft.Setups[0].Config(t.entry.Name); t.layer == nil {
			return nil, errors.New("OpenCode would not read it")
		}
	}
	fix := &finding.Fix{Ground: finding.Owned, Rule: ownedAsk, Exempt: []*policy.Scope{policy.NewScope(opencode.SkillAction, d.ID)}}
	var added edit.Addition
	var err error
	if ownedAsk != nil {
		t.layer, added.Edits, fix.Exempt = ownedAsk.Layer, source.SetText(ownedAsk.EffectNode, string(d.Effect)), []*policy.Scope{ownedAsk.Scope}
	} else if added, err = edit.AddSkillRule(s.Generation, t.layer.Doc, d.ID, d.Effect); err != nil {
		return nil, err
	}
	fix.Edits = added.Edits
	if draft, err = draft.Apply(fix); err != nil {
		return nil, err
	}
	d.warnOfSideEffects(s, draft.Setups[0])
	file := t.layer.Doc.File
	d.TargetFile, d.CreatedBlock, d.Diff = s.path(file), &added.CreatedBlock, []string{}
	for _, line := range linediff.Compare(file, &source.File{Text: draft.Changes[0].New}) {
		if line.Mark == '+' {
			d.Diff = append(d.Diff, strings.Trim(s.quoter.Quote(line.Span), "\r\n"+source.BOM))
		}
	}
	verb := map[policy.Effect]string{policy.Deny: "is disabled", policy.Ask: "now asks first"}[d.Effect]
	if d.Message = fmt.Sprintf("%q %s, by a rule in %s", d.ID, verb, d.TargetFile); d.DryRun {
		d.Message = fmt.Sprintf("a rule for %q would be written to %s", d.ID, d.TargetFile)
	}
	record := registry.Entry{ID: d.ID, Effect: d.Effect, File: filepath.Join(s.ConfigDir.Path, t.layer.Entry.Name),
		InsertedAt: registry.Timestamp(time.Now()), CreatedBlock: added.CreatedBlock || ownedAsk != nil && s.Sidecar.Record(d.ID).CreatedBlock()}
	return &plannedEdit{draft: draft, file: file, record: []registry.Entry{record}, effect: d.Effect, verify: d.verify}, nil
}

func (d *Disabling) verify(v *Verification, blocker string) string {
	v.Expected = string(d.Effect)
	if v.OK = v.Actual == v.Expected; d.Effect == policy.Ask {
		v.OK = v.Count > v.BeforeCount
	}
	if v.Actual != v.Expected {
		return fmt.Sprintf("%s comes later, so for agent %q the effect is still %s; change or move that rule", blocker, v.Caller, v.Actual)
	}
	if !v.OK {
		return "OpenCode would count no new rule, since one of yours already asks"
	}
	return ""
}
