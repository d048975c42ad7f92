package analyzers

import (
	"cmp"
	"fmt"
	"slices"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/policy"
	"ocvet/internal/source"
)

// Pass is one analyzer's look at one setup.
type Pass struct {
	*setupView
	*run
	analyzer *Analyzer
}

// setupView is a setup, with what several analyzers work out from it.
type setupView struct {
	*opencode.Setup
	// written are the rules and policies that files spell out, with no placeholder.
	written []*opencode.Rule
	// ordinary stands for any agent that has no rules of its own.
	ordinary *opencode.Agent
	blockers map[string][]*opencode.Rule
	// asked leaves out the requests that the host never makes.
	asked    policy.Region
	dead     []deadRule
	examined bool
}

func newSetupView(s *opencode.Setup) *setupView {
	v := &setupView{Setup: s, ordinary: s.Ordinary(), blockers: edit.Blockers(s), asked: policy.Outside(s.Generation.NeverAsked()...)}
	for _, layer := range s.Layers {
		for _, r := range layer.Rules {
			if r.Plain() {
				v.written = append(v.written, r)
			}
		}
	}
	return v
}

// Report records a finding. Its level defaults to the rule's.
func (p *Pass) Report(f finding.Finding) {
	f.Rule, f.Level = p.analyzer.ID, cmp.Or(f.Level, p.analyzer.Level)
	p.findings = append(p.findings, &f)
}

// ReportRule records a finding about a rule, at the rule.
func (p *Pass) ReportRule(r *opencode.Rule, f finding.Finding) {
	f.At, f.Subjects = r.At(), append(f.Subjects, r.At())
	f.Detail = r.Agent + " " + writtenAction(r)
	p.Report(f)
}

// writtenAction is a rule's action as its file spells it, whichever generation reads it.
func writtenAction(r *opencode.Rule) string {
	if r.ActionNode == nil || r.ActionNode.Substituted {
		return r.Action
	}
	return r.ActionNode.Text
}

// agentOf returns the agent that something is written for. It is nil if that
// agent does not load.
func (p *Pass) agentOf(id string) *opencode.Agent {
	if id == "" {
		return p.ordinary
	}
	return p.Declared(id)
}

// decide returns the effect of a request for an agent, and the rule that gives it.
func (p *Pass) decide(agent *opencode.Agent, request policy.Request) (policy.Effect, *opencode.Rule) {
	decision := p.prover.Decide(agent.Access, request)
	return decision.Effect, p.Decider(agent, decision)
}

// outcome says what becomes of a request, for an agent if one is named.
func outcome(request policy.Request, effect policy.Effect, agent string) string {
	text := opencode.Showable(request).String() + " " + effect.Outcome()
	if agent != "" {
		text += fmt.Sprintf(" for agent %q", agent)
	}
	return text
}

// correct is the fix that makes a restriction match what it was meant to.
func (p *Pass) correct(r *opencode.Rule, title string, edits []source.Edit) *finding.Fix {
	if !r.Effect.Restricts() || edits == nil {
		return nil
	}
	// More of a deny can only narrow, unless its key meets one from another file.
	merged := r.Form != opencode.Listed && slices.ContainsFunc(p.written, func(other *opencode.Rule) bool { return other.Agent == r.Agent && other.Layer != r.Layer })
	return &finding.Fix{Title: title, Edits: edits, Unsure: r.Effect != policy.Deny || merged || r.Form == opencode.Switched}
}

// undisturbed reports whether no rule in between could give a request of r
// another effect.
func undisturbed(r *opencode.Rule, between []*opencode.Rule) bool {
	return !slices.ContainsFunc(between, func(other *opencode.Rule) bool {
		return other.Unknown || other.Effect != r.Effect && other.MayOverlap(r.Scope)
	})
}
