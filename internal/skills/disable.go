package skills

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ocvet/fixes"
	"ocvet/internal/envelope"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/policy"
	"ocvet/internal/source"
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

	// marked are the lines of the whole write that go and come.
	marked []string
}

// NewLines returns the lines that the write adds, without one that only gained a comma.
func (d *Disabling) NewLines() []string { return addedAmong(envelope.WithoutCommaChanges(d.marked)) }

// Disable adds a marked rule for a skill to the global config.
func Disable(setup *opencode.Setup, q Query, writer *fixes.Writer) *Disabling {
	d := &Disabling{}
	commit(setup, writer, func(draft *fixes.Draft) *plan {
		*d = Disabling{Effect: q.Effect}
		d.s = begin("disable", draft.Setups[0], q, &d.Envelope)
		return planDisabling(draft, []*Disabling{d})
	})
	return d
}

// planDisabling works out one write for all the skills that need a rule. It
// returns nil if none does, or if any is refused.
func planDisabling(draft *fixes.Draft, all []*Disabling) *plan {
	var pending []*Disabling
	for _, d := range all {
		d.resolve()
		if d.Reason == "" {
			pending = append(pending, d)
		}
	}
	if len(pending) == 0 || slices.ContainsFunc(all, func(d *Disabling) bool { return !d.OK }) {
		return nil
	}
	first := pending[0]
	w := &skillWriter{invocation: first.s, draft: draft, effect: first.Effect}
	var asks []*opencode.Rule
	var ids []string
	for _, d := range pending {
		if ask := w.ownedAsk(d.ID); ask != nil {
			asks = append(asks, ask)
		} else {
			ids = append(ids, d.ID)
		}
	}
	err := w.tighten(asks)
	if err == nil {
		err = w.add(w.target(), ids)
	}
	if err == nil && w.effect == policy.Ask {
		err = draft.SparesOtherProjects(w.draft)
	}
	if err != nil {
		first.refuse(err)
		return nil
	}
	for _, d := range pending {
		if exposure := d.exposure(w.draft.Setups[0]); exposure.ReachesPermissions() {
			d.refuseToOverride(exposure)
			return nil
		}
	}
	p := &plan{draft: w.draft}
	changed := w.changedLines()
	lines := addedAmong(changed)
	for _, d := range pending {
		d.Diff = lines
		d.marked = changed
		if len(pending) > 1 {
			isOthers := func(line string) bool { return !strings.Contains(line, source.Quote(d.ID)) }
			d.Diff = slices.DeleteFunc(slices.Clone(lines), isOthers)
		}
		p.edits = append(p.edits, d.planned(w.draft.Setups[0]))
	}
	return p
}

func (d *Disabling) refuse(err error) {
	if errors.Is(err, errMisshapen) {
		d.Fail(envelope.ConfigUnparsable, fmt.Sprintf("%s: %v; mend that first, as ocvet check shows", d.TargetFile, err))
		return
	}
	d.Fail(envelope.EditRefused, fmt.Sprintf("%s was left alone: %v; edit it by hand", d.TargetFile, err))
}

// refuseToOverride stops an ask that could open a skill, which nobody expects of disable.
func (d *Disabling) refuseToOverride(exposure edit.Exposure) {
	const form = "%s was left alone: %s. To ask in this project only, use: ocvet ask skill %s --project; " +
		"without --project, that command asks everywhere at this risk"
	d.Fail(envelope.EditRefused, fmt.Sprintf(form, d.TargetFile, exposure.Warning(d.ruleInWords()), d.ID))
}

// resolve finds the skill. If no rule is to be written for it, the answer gets a reason or a refusal.
func (d *Disabling) resolve() {
	s := d.s
	skill := s.resolveIDOrName(s.query)
	if skill == nil {
		return
	}
	effect := d.resolved(skill.ID)
	if s.ConfigDir.Path == "" {
		d.Fail(envelope.EditRefused, noGlobalFolder+`; name one under "global" in the settings`)
		return
	}
	t := s.target()
	d.TargetFile = s.pathOf(t.entry.Path)
	d.ConfigNotes = t.notes
	d.noteIfDone(effect)
	if d.Reason != "" {
		return
	}
	switch {
	case t.layer != nil && !t.layer.Doc.Root.Is(source.Object):
		s.unparsable(t.layer)
	case IsPattern(d.ID):
		d.Fail(envelope.EditRefused, fmt.Sprintf("a rule for %q would be a wildcard; rename the skill", d.ID))
	}
}

// noteIfDone gives the answer a reason if the skill is already as restricted as
// was asked. effect is the caller's.
func (d *Disabling) noteIfDone(effect policy.Effect) {
	s := d.s
	decider := d.Before.decider
	global := s.globalDecider(s.Top, d.ID)
	switch {
	case effect == policy.Deny:
		d.Reason = reasonFor(decider, d.ID)
		d.Message = fmt.Sprintf("%q is already disabled for agent %q, by %s", d.ID, s.caller.ID, s.describe(decider))
		d.noteIfOnlyHere()
	case d.Effect == policy.Ask && global != nil && global.Effect == policy.Deny:
		// Asking would lift it for other agents or projects.
		d.Reason = reasonFor(global, d.ID)
		d.Message = fmt.Sprintf("%q is already disabled by %s, which never becomes ask", d.ID, s.describe(global))
		s.Warn(fmt.Sprintf("agent %q still gets %s, by %s", s.caller.ID, effect, s.describe(decider)))
	case d.Effect == policy.Ask && s.ownedAsk(d.ID) != nil:
		d.Reason = alreadyDisabled
		d.Message = fmt.Sprintf("%q already has a rule that asks first", d.ID)
	case d.Effect == policy.Ask && s.Generation.MergesByKey && global != nil && global.Effect == policy.Ask:
		// A second ask would change nothing here, and could come after a project's deny.
		d.Reason = reasonFor(global, d.ID)
		d.Message = fmt.Sprintf("%q already asks first, by %s", d.ID, s.describe(global))
	}
}

// noteIfOnlyHere adds to the message if the deny is not one of the global files.
func (d *Disabling) noteIfOnlyHere() {
	s := d.s
	decider := d.Before.decider
	if decider == nil || decider.Layer == nil || s.IsGlobal(decider.Layer) {
		return
	}
	// The project's rule may have replaced a global one, which the agent's rules then lack.
	var written []*opencode.Rule
	for _, config := range s.Configs() {
		written = append(written, config.TopRules()...)
	}
	if global := s.globalDecider(written, d.ID); global != nil && global.Effect == policy.Deny {
		return
	}
	const form = "; it stays on in other projects, so to switch it off for all, use: ocvet deny skill %s"
	d.Message += fmt.Sprintf(form, d.ID)
}

const alreadyDisabled = "already_disabled"

// reasonFor says why a skill that a rule restricts needs no other.
func reasonFor(restriction *opencode.Rule, id string) string {
	if restriction != nil && restriction.Resource == id {
		return alreadyDisabled
	}
	return "covered_by_broader_rule"
}

// globalDecider returns the rule that decides a skill outside any project, or nil.
func (s *invocation) globalDecider(rules []*opencode.Rule, id string) *opencode.Rule {
	for _, r := range slices.Backward(rules) {
		isGlobal := r.Form == opencode.BuiltIn || r.Layer.Folder == s.ConfigDir.Path
		if isGlobal && r.Contains(opencode.SkillRequest(id)) {
			return r
		}
	}
	return nil
}

// ownedAsk returns the last rule from disable that asks before a skill, or nil.
func (s *invocation) ownedAsk(id string) *opencode.Rule {
	for _, r := range slices.Backward(s.blockers[id]) {
		if r.Effect == policy.Ask && edit.IsOwned(s.Setup, r) {
			return r
		}
	}
	return nil
}

// planned completes the answer for a setup that has the rule.
func (d *Disabling) planned(after *opencode.Setup) *plannedEdit {
	s := d.s
	t := s.target()
	name := t.entry.Name
	d.CreatedBlock = new(t.layer == nil || t.layer.Doc.Root.Get(s.Generation.RulesKey) == nil)
	recordedBlock := *d.CreatedBlock
	others := len(s.blockers[d.ID])
	if ask := s.ownedAsk(d.ID); ask != nil {
		name = ask.Layer.Entry.Name
		d.CreatedBlock = new(false)
		recordedBlock = s.Sidecar.Record(d.ID).CreatedBlock()
		others--
	}
	file := after.Config(name).Doc.File
	d.TargetFile = s.path(file)
	d.Message = d.message()
	if others > 0 {
		d.Warn("another rule names this skill too, so enable will refuse until one of them is removed")
	}
	if warning := d.exposure(after).Warning(d.ruleInWords()); warning != "" {
		d.Warn(warning)
	}
	if s.query.Agent != "" && s.verified {
		const form = "the rule is for all agents; for %s alone, use: ocvet %s skill %s --agent %s"
		d.Warn(fmt.Sprintf(form, s.caller.ID, d.Effect, d.ID, s.caller.ID))
	}
	record := registry.Entry{
		ID:           d.ID,
		Effect:       d.Effect,
		File:         filepath.Join(s.ConfigDir.Path, name),
		InsertedAt:   registry.Timestamp(time.Now()),
		CreatedBlock: recordedBlock,
	}
	return &plannedEdit{
		invocation: s,
		answer:     &d.Toggle,
		file:       file,
		record:     []registry.Entry{record},
		effect:     d.Effect,
		judge:      d.judge,
	}
}

// exposure returns what the new rule can override in projects that were not read.
func (d *Disabling) exposure(after *opencode.Setup) edit.Exposure {
	if d.Effect == policy.Deny {
		return edit.Exposure{}
	}
	return edit.ExposureOf(d.s.Setup, after, policy.NewScope(opencode.SkillAction, d.ID))
}

func (d *Disabling) ruleInWords() string { return fmt.Sprintf("the rule for %q", d.ID) }

func (d *Disabling) message() string {
	switch {
	case d.DryRun:
		return fmt.Sprintf("a rule for %q would be written to %s", d.ID, d.TargetFile)
	case d.Effect == policy.Ask:
		return fmt.Sprintf("%q now asks first, by a rule in %s", d.ID, d.TargetFile)
	default:
		return fmt.Sprintf("%q is disabled, by a rule in %s", d.ID, d.TargetFile)
	}
}

func (d *Disabling) judge(v *Verification, decider string) string {
	v.Expected = string(d.Effect)
	v.OK = v.Actual == v.Expected
	if d.Effect == policy.Ask {
		v.OK = v.Count > v.BeforeCount
	}
	switch {
	case v.Actual != v.Expected:
		return fmt.Sprintf("%s comes later, so for agent %q the effect is still %s; change or move that rule",
			decider, v.Caller, v.Actual)
	case !v.OK:
		return "OpenCode would count no new rule, since one of yours already asks"
	default:
		return ""
	}
}
