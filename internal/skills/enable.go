package skills

import (
	"fmt"
	"slices"

	"ocvet/fixes"
	"ocvet/internal/envelope"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/policy"
	"ocvet/internal/source"
	"ocvet/internal/words"
)

// Enabling is the answer of enable.
type Enabling struct {
	Toggle
	TargetFiles  []string   `json:"targetFiles,omitzero"`
	Location     *Location  `json:"location,omitempty"`
	Rule         *RuleText  `json:"rule,omitempty"`
	Diff         []string   `json:"diff,omitzero"`
	RelatedRules []RuleText `json:"relatedRules,omitzero"`
	CallerHit    string     `json:"callerHit,omitempty"`
}

// Location says how the rule is known to be owned.
type Location struct {
	How    edit.Origin `json:"how"`
	Origin string      `json:"origin"`
}

// Enable removes the rule that disable wrote for a skill.
func Enable(setup *opencode.Setup, q Query, writer *fixes.Writer) *Enabling {
	e := &Enabling{}
	commit(setup, writer, func(draft *fixes.Draft) *plan {
		*e = Enabling{}
		e.s = begin("enable", draft.Setups[0], q, &e.Envelope)
		return planEnabling(draft, []*Enabling{e})
	})
	return e
}

// planEnabling works out one write for all the skills that have a rule to
// remove. It returns nil if none has, or if any is refused.
func planEnabling(draft *fixes.Draft, all []*Enabling) *plan {
	var pending []*Enabling
	var rules []*opencode.Rule
	for _, e := range all {
		r := e.ruleToRemove()
		if r == nil {
			continue
		}
		e.checkOwnership(r)
		pending = append(pending, e)
		rules = append(rules, r)
	}
	if len(pending) == 0 || slices.ContainsFunc(all, func(e *Enabling) bool { return !e.OK }) {
		return nil
	}
	next, err := withoutRules(draft, rules)
	if err != nil {
		const form = "%s was left alone: %v; remove the rule by hand"
		pending[0].Fail(envelope.EditRefused, fmt.Sprintf(form, pending[0].Rule.File, err))
		return nil
	}
	p := &plan{draft: next}
	for i, e := range pending {
		p.edits = append(p.edits, e.planned(rules[i]))
	}
	return p
}

// ruleToRemove resolves the skill, and returns the one rule that blocks it. With
// none, the answer is complete.
func (e *Enabling) ruleToRemove() *opencode.Rule {
	s := e.s
	id, found := s.idToEnable(s.query)
	if !found {
		return nil
	}
	effect := e.resolved(id)
	t := s.target()
	candidates := e.candidates(s, t)
	callerHit := fmt.Sprintf("agent %q gets %s from %s", s.caller.ID, effect, s.describe(e.Before.decider))
	switch {
	case len(candidates) == 1:
		return candidates[0]
	case len(candidates) > 1:
		for _, r := range candidates {
			s.Candidates = append(s.Candidates, Candidate{RuleText: s.ruleText(r)})
		}
		const advice = "remove by hand those that you wrote, and run enable again"
		s.Fail(ambiguousRule, fmt.Sprintf("%d rules block %q; %s", len(candidates), id, advice))
	case t.layer != nil && !t.layer.Doc.Root.Is(source.Object):
		e.CallerHit = callerHit
		s.unparsable(t.layer)
	case effect == policy.Deny:
		e.CallerHit = callerHit
		e.RelatedRules = s.rulesMatching(id)
		advice := nextStep(e.Before.decider, id)
		s.Fail(noMatchingRule, fmt.Sprintf("no rule that enable may remove blocks %q: %s; %s", id, callerHit, advice))
	default:
		e.Reason = "nothing_to_enable"
		e.Message = fmt.Sprintf("%q is not disabled: %s", id, callerHit)
	}
	return nil
}

// idToEnable resolves a query. It accepts an id that is not installed, if an owned rule names it.
func (s *invocation) idToEnable(q Query) (string, bool) {
	namesIt := func(r *opencode.Rule) bool { return r.Scope.Resource.IsLiteral() && edit.IsOwned(s.Setup, r) }
	if slices.ContainsFunc(s.blockers[q.ID], namesIt) {
		return q.ID, true
	}
	if skill := s.resolveIDOrName(q); skill != nil {
		return skill.ID, true
	}
	return "", false
}

// candidates returns the rules that block the skill in the target, and in the
// file that its record names. It notes those files in the answer.
func (e *Enabling) candidates(s *invocation, t target) []*opencode.Rule {
	e.TargetFiles = []string{}
	if s.ConfigDir.Path != "" {
		e.TargetFiles = append(e.TargetFiles, s.pathOf(t.entry.Path))
	}
	var recorded *opencode.Layer
	if record := s.Sidecar.Record(e.ID); record != nil {
		recorded = s.Config(record.FileName)
	}
	if recorded != nil && recorded != t.layer {
		e.TargetFiles = append(e.TargetFiles, s.path(recorded.Doc.File))
	}
	isElsewhere := func(r *opencode.Rule) bool { return r.Layer != t.layer && r.Layer != recorded }
	return slices.DeleteFunc(slices.Clone(s.blockers[e.ID]), isElsewhere)
}

func nextStep(blocker *opencode.Rule, id string) string {
	switch {
	case blocker == nil || blocker.Form == opencode.BuiltIn:
		return "that is OpenCode's own doing, so try another agent with --agent"
	case blocker.Form == opencode.Policy || blocker.Resource == id:
		return "edit that by hand"
	default:
		return fmt.Sprintf("allow just this one with: ocvet allow skill %s", id)
	}
}

func (s *invocation) rulesMatching(id string) []RuleText {
	texts := []RuleText{}
	for _, r := range slices.Concat(s.caller.Rules, slices.Concat(s.Gates[:]...)) {
		if r.Form != opencode.BuiltIn && r.Contains(opencode.SkillRequest(id)) {
			texts = append(texts, s.ruleText(r))
		}
	}
	return texts
}

// checkOwnership notes how the rule is known to be owned, or refuses it.
func (e *Enabling) checkOwnership(r *opencode.Rule) {
	s := e.s
	e.Rule = new(s.ruleText(r))
	switch origin := edit.OriginOf(s.Setup, r); origin {
	case edit.NotOwned:
		const verdict = "so it was written by hand; remove it by hand"
		s.Fail(unverifiableOrigin, fmt.Sprintf("the rule that blocks %q has no marker and no record, %s", e.ID, verdict))
	case edit.BySidecar:
		e.Location = &Location{How: origin, Origin: "the sidecar has a record with this id and effect"}
		s.Warn("the rule's marker is gone, so only the sidecar shows who wrote it")
	case edit.ByMarker:
		e.Location = &Location{How: origin, Origin: "the rule has the marker comment"}
	}
}

// planned completes the answer for the removal of a rule.
func (e *Enabling) planned(r *opencode.Rule) *plannedEdit {
	if outer := edit.Outermost(r); outer != r.Item && outer.Parent.Parent == nil {
		e.Warn(fmt.Sprintf("%q is empty without the rule, so it goes too", outer.Name()))
	}
	e.Diff = []string{e.Rule.Text}
	e.Message = fmt.Sprintf("the rule for %q is removed from %s", e.ID, e.Rule.File)
	if e.DryRun {
		e.Message = fmt.Sprintf("the rule for %q would be removed from %s", e.ID, e.Rule.File)
	}
	return &plannedEdit{invocation: e.s, answer: &e.Toggle, file: r.Layer.Doc.File, effect: r.Effect, judge: e.judge}
}

func (e *Enabling) judge(v *Verification, decider string) string {
	v.OK = v.Count < v.BeforeCount
	v.Expected = "fewer than " + words.Count(v.BeforeCount, "such rule")
	v.Actual = words.Count(v.Count, "such rule")
	switch {
	case !v.OK:
		return "OpenCode would count as many such rules as before, since another key takes its place; remove both by hand"
	case v.Effect == string(policy.Deny):
		return fmt.Sprintf("%q is still denied for agent %q, by %s", e.ID, v.Caller, decider)
	default:
		return ""
	}
}
