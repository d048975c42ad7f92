package skills

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ocvet/fixes"
	"ocvet/internal/linediff"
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
}

// errMisshapen is the error of a rules key that no rule can be added to.
var errMisshapen = errors.New("not in a form that OpenCode reads")

// Disable adds a marked rule for a skill to the global config.
func Disable(setup *opencode.Setup, q Query, writer *fixes.Writer) *Disabling {
	d := &Disabling{}
	commit(setup, writer, func(draft *fixes.Draft) *plannedEdit {
		*d = Disabling{Effect: q.Effect}
		return d.plan(draft, q)
	})
	return d
}

func (d *Disabling) plan(draft *fixes.Draft, q Query) *plannedEdit {
	s := begin("disable", draft.Setups[0], q, &d.Envelope)
	skill := s.resolveIDOrName(q)
	if skill == nil {
		return nil
	}
	effect := d.resolved(s, q, skill.ID)
	if s.ConfigDir.Path == "" {
		s.fail(editRefused, noGlobalFolder+`; name one under "global" in the settings`)
		return nil
	}
	t := s.target()
	d.TargetFile = s.pathOf(t.entry.Path)
	d.ConfigNotes = t.notes
	switch {
	case d.isDone(s, effect):
		return nil
	case t.layer != nil && !t.layer.Doc.Root.Is(source.Object):
		s.unparsable(t.layer)
		return nil
	case strings.ContainsAny(d.ID, "*?"):
		s.fail(editRefused, fmt.Sprintf("a rule for %q would be a wildcard; rename the skill", d.ID))
		return nil
	}
	planned, err := d.write(s, draft, t)
	if errors.Is(err, errMisshapen) {
		s.fail(configUnparsable, fmt.Sprintf("%s: %v; mend that first, as ocvet check shows", d.TargetFile, err))
	} else if err != nil {
		s.fail(editRefused, fmt.Sprintf("%s was left alone: %v; edit it by hand", d.TargetFile, err))
	}
	if planned != nil && q.Agent != "" {
		s.warn(fmt.Sprintf("the rule is for all agents; for %s alone, use: ocvet %s skill %s --agent %s",
			s.caller.ID, d.Effect, d.ID, s.caller.ID))
	}
	return planned
}

// isDone reports whether the skill is already as restricted as was asked, and
// if so completes the answer. effect is the caller's.
func (d *Disabling) isDone(s *invocation, effect policy.Effect) bool {
	decider := d.Before.decider
	global := s.globalDecider(s.Top, d.ID)
	switch {
	case effect == policy.Deny:
		d.Reason = reasonFor(decider, d.ID)
		d.Message = fmt.Sprintf("%q is already disabled for agent %q, by %s", d.ID, s.caller.ID, s.describe(decider))
	case d.Effect == policy.Ask && global != nil && global.Effect == policy.Deny:
		// Asking would lift it for other agents or projects.
		d.Reason = reasonFor(global, d.ID)
		d.Message = fmt.Sprintf("%q is already disabled by %s, which never becomes ask", d.ID, s.describe(global))
		s.warn(fmt.Sprintf("agent %q still gets %s, by %s", s.caller.ID, effect, s.describe(decider)))
	case d.Effect == policy.Ask && s.ownedAsk(d.ID) != nil:
		d.Reason = alreadyDisabled
		d.Message = fmt.Sprintf("%q already has a rule that asks first", d.ID)
	}
	return d.Reason != ""
}

const alreadyDisabled = "already_disabled"

// reasonFor says why a skill that a rule denies needs no other.
func reasonFor(deny *opencode.Rule, id string) string {
	if deny != nil && deny.Resource == id {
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
	for _, r := range slices.Backward(edit.Blockers(s.Setup)[id]) {
		if r.Effect == policy.Ask && edit.IsOwned(s.Setup, r) {
			return r
		}
	}
	return nil
}

// write changes the skill's owned ask or, if it has none, adds a rule to the target.
func (d *Disabling) write(s *invocation, draft *fixes.Draft, t target) (*plannedEdit, error) {
	if ask := s.ownedAsk(d.ID); ask != nil {
		next, err := draft.Request(policy.Rule{Scope: ask.Scope, Effect: d.Effect}, edit.SetEffect(ask, d.Effect))
		if err != nil {
			return nil, err
		}
		d.CreatedBlock = new(false)
		return d.planned(s, next, ask.Layer, s.Sidecar.Record(d.ID).CreatedBlock()), nil
	}
	draft, layer, err := t.open(draft)
	if err != nil {
		return nil, err
	}
	next, err := d.add(draft, layer)
	if err == nil {
		next, err = d.keepBuiltInDenies(s, next, layer.Entry.Name)
	}
	if err != nil {
		return nil, err
	}
	d.CreatedBlock = new(layer.Doc.Root.Get(s.Generation.RulesKey) == nil)
	return d.planned(s, next, layer, *d.CreatedBlock), nil
}

// add writes the marked rule.
func (d *Disabling) add(draft *fixes.Draft, layer *opencode.Layer) (*fixes.Draft, error) {
	spec := edit.Spec{Action: opencode.SkillAction, Resource: d.ID, Effect: d.Effect, Comment: registry.Marker}
	section := edit.Section{Layer: layer}
	// On V1 the last place also comes after a project's rules for skills. Only a deny is harmless there.
	if d.Effect == policy.Ask && layer.Generation().MergesByKey {
		if next, err := draft.Request(skillRule(d.ID, d.Effect), section.Add(spec)); err == nil {
			return next, nil
		}
	}
	edits := section.AddLast(spec)
	if edits == nil {
		return nil, fmt.Errorf("%q is %w", layer.Generation().RulesKey, errMisshapen)
	}
	return draft.Request(skillRule(d.ID, d.Effect), edits)
}

func skillRule(id string, effect policy.Effect) policy.Rule {
	return policy.Rule{Scope: policy.NewScope(opencode.SkillAction, id), Effect: effect}
}

// keepBuiltInDenies denies the skill again to each agent that OpenCode denies it
// to, since a top-level ask comes after that deny.
func (d *Disabling) keepBuiltInDenies(s *invocation, draft *fixes.Draft, config string) (*fixes.Draft, error) {
	deny := edit.Spec{
		Action:   opencode.SkillAction,
		Resource: d.ID,
		Effect:   policy.Deny,
		Comment:  edit.ExceptionTo(opencode.SkillAction, d.ID),
	}
	for _, agent := range s.Agents {
		if d.Effect == policy.Deny || agent.Internal() || !s.hasBuiltInDeny(agent, d.ID) {
			continue
		}
		section := edit.Section{Layer: draft.Setups[0].Config(config), Agent: agent.CalledAs()}
		edits := section.Add(deny)
		if s.Generation.MergesByKey {
			edits = section.AddLast(deny)
		}
		next, err := draft.Request(skillRule(d.ID, policy.Deny), edits)
		if err != nil {
			return nil, fmt.Errorf("agent %q would lose its built-in deny, and %w", agent.ID, err)
		}
		draft = next
	}
	return draft, nil
}

// hasBuiltInDeny reports whether OpenCode's own rule denies an agent a skill, where
// no project says otherwise.
func (s *invocation) hasBuiltInDeny(agent *opencode.Agent, id string) bool {
	decider := s.globalDecider(agent.Rules, id)
	return decider != nil && decider.Form == opencode.BuiltIn && decider.Effect == policy.Deny
}

// planned completes the answer for a draft in which a layer has the rule.
func (d *Disabling) planned(s *invocation, next *fixes.Draft, layer *opencode.Layer, createdBlock bool) *plannedEdit {
	after := next.Setups[0]
	file := layer.Doc.File
	if len(edit.Blockers(after)[d.ID]) > 1 {
		s.warn("another rule names this skill too, so enable will refuse until one of them is removed")
	}
	d.TargetFile = s.path(file)
	d.Diff = s.addedLines(file, after.Config(layer.Entry.Name).Doc.File)
	switch {
	case d.DryRun:
		d.Message = fmt.Sprintf("a rule for %q would be written to %s", d.ID, d.TargetFile)
	case d.Effect == policy.Ask:
		d.Message = fmt.Sprintf("%q now asks first, by a rule in %s", d.ID, d.TargetFile)
	default:
		d.Message = fmt.Sprintf("%q is disabled, by a rule in %s", d.ID, d.TargetFile)
	}
	record := registry.Entry{
		ID:           d.ID,
		Effect:       d.Effect,
		File:         filepath.Join(s.ConfigDir.Path, layer.Entry.Name),
		InsertedAt:   registry.Timestamp(time.Now()),
		CreatedBlock: createdBlock,
	}
	return &plannedEdit{
		invocation: s,
		answer:     &d.Toggle,
		draft:      next,
		file:       file,
		record:     []registry.Entry{record},
		effect:     d.Effect,
		judge:      d.judge,
	}
}

// addedLines returns the lines that are new or changed in a file.
func (s *invocation) addedLines(old, changed *source.File) []string {
	lines := []string{}
	for _, line := range linediff.Compare(old, changed) {
		if line.Mark == linediff.Added {
			lines = append(lines, strings.Trim(s.quoter.Quote(line.Span), "\r\n"+source.BOM))
		}
	}
	return lines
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
