package skills

import (
	"fmt"
	"slices"

	"ocvet/fixes"
	"ocvet/internal/finding"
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
	e.run(setup, writer, func(setup *opencode.Setup) (*invocation, *plannedEdit) {
		*e = Enabling{}
		s := begin("enable", setup, q, &e.Envelope)
		return s, e.plan(s, q)
	})
	return e
}

func (e *Enabling) plan(s *invocation, q Query) *plannedEdit {
	id, blockers := q.ID, edit.Blockers(s.Setup)
	if !slices.ContainsFunc(blockers[id], func(r *opencode.Rule) bool {
		return r.Scope.Resource.IsLiteral() && edit.OriginOf(s.Setup, r) != edit.NotOwned
	}) {
		skill, _ := s.resolve(q, true)
		if skill == nil {
			return nil
		}
		id = skill.ID
	}
	effect, t := e.resolved(s, q, id), s.target()
	layers := []*opencode.Layer{t.layer}
	if e.TargetFiles = []string{}; s.ConfigDir.Path != "" {
		e.TargetFiles = append(e.TargetFiles, s.pathOf(t.entry.Path))
	}
	if record := s.Sidecar.Record(id); record != nil && s.Config(record.FileName) != nil && s.Config(record.FileName) != t.layer {
		layers = append(layers, s.Config(record.FileName))
		e.TargetFiles = append(e.TargetFiles, s.path(layers[1].Doc.File))
	}
	candidates := slices.DeleteFunc(blockers[id], func(r *opencode.Rule) bool { return !slices.Contains(layers, r.Layer) })
	callerHit := fmt.Sprintf("agent %q gets %s from %s", s.caller.ID, effect, s.describe(e.Before))
	switch {
	case len(candidates) == 1:
		return e.remove(s, candidates[0])
	case len(candidates) > 1:
		for _, r := range candidates {
			s.Candidates = append(s.Candidates, Candidate{RuleText: s.ruleText(r)})
		}
		s.fail("ambiguous_rule", fmt.Sprintf("%d rules block %q; remove by hand those that you wrote, and run enable again", len(candidates), id))
	case t.layer != nil && !t.layer.Doc.Root.Is(source.Object):
		e.CallerHit = callerHit
		s.unparsable(t.layer)
	case effect == policy.Deny:
		e.CallerHit, e.RelatedRules = callerHit, s.rulesMatching(id)
		s.fail("no_matching_rule", fmt.Sprintf("no rule that enable may remove blocks %q: %s; %s", id, callerHit, nextStep(e.Before.decider, id)))
	default:
		e.Reason, e.Message = "nothing_to_enable", fmt.Sprintf("%q is not disabled: %s", id, callerHit)
	}
	return nil
}

func nextStep(blocker *opencode.Rule, id string) string {
	switch {
	case blocker == nil || blocker.Form == opencode.BuiltIn:
		return "that is OpenCode's own doing, so try another agent with --agent"
	case blocker.Form == opencode.Policy || blocker.Resource == id:
		return "edit that by hand"
	default:
		return fmt.Sprintf("add a rule that allows the skill %q after it", id)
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

func (e *Enabling) remove(s *invocation, r *opencode.Rule) *plannedEdit {
	e.Rule = new(s.ruleText(r))
	switch origin := edit.OriginOf(s.Setup, r); origin {
	case edit.NotOwned:
		s.fail("unverifiable_origin", fmt.Sprintf("the rule that blocks %q has no marker and no record, so it was written by hand; remove it by hand", e.ID))
		return nil
	case edit.BySidecar:
		e.Location = &Location{origin, "the sidecar has a record with this id and effect"}
		s.warn("the rule's marker is gone, so only the sidecar shows who wrote it")
	case edit.ByMarker:
		e.Location = &Location{origin, "the rule has the marker comment"}
	}
	fix := finding.Removal(r, "")
	fix.Exempt = []*policy.Scope{r.Scope}
	draft, err := fixes.Start(s.Setup).Apply(fix)
	if err != nil {
		s.fail(internalError, fmt.Sprintf("%s was left alone: %v; remove the rule by hand", e.Rule.File, err))
		return nil
	}
	if outer := edit.Outermost(r); outer != r.Item && outer.Parent.Parent == nil {
		s.warn(fmt.Sprintf("%q is empty without the rule, so it goes too", outer.Name()))
	}
	e.Diff = []string{e.Rule.Text}
	if e.Message = fmt.Sprintf("the rule for %q is removed from %s", e.ID, e.Rule.File); e.DryRun {
		e.Message = fmt.Sprintf("the rule for %q would be removed from %s", e.ID, e.Rule.File)
	}
	return &plannedEdit{draft: draft, file: r.Layer.Doc.File, effect: r.Effect, verify: e.verify}
}

func (e *Enabling) verify(v *Verification, blocker string) string {
	v.OK = v.Count < v.BeforeCount
	v.Expected, v.Actual = fmt.Sprintf("fewer than %s", words.Count(v.BeforeCount, "such rule")), words.Count(v.Count, "such rule")
	switch {
	case !v.OK:
		return "OpenCode would count as many such rules as before, since another key takes its place; remove both by hand"
	case v.Effect == string(policy.Deny):
		return fmt.Sprintf("%q is still denied for agent %q, by %s", e.ID, v.Caller, blocker)
	default:
		return ""
	}
}
