package analyzers

import (
	"cmp"
	"fmt"
	"slices"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/policy"
)

// Pass is one analyzer's look at one setup.
type Pass struct {
	*opencode.Setup
	*digest
	*run
	analyzer *Analyzer
}

// digest is what several analyzers need to know of one setup. It is worked out once.
type digest struct {
	// written are the rules and policies that files spell out, with no placeholder.
	written []*opencode.Rule
	// ordinary stands for any agent that has no rules of its own.
	ordinary *opencode.Agent
	// blockers holds, by skill, the rules of the global folder that block it by name.
	blockers map[string][]*opencode.Rule
	// freshLayers are the files that no earlier setup of the run has. A check
	// that depends on one file alone need look at no others.
	freshLayers []*opencode.Layer
	// dead is nil until deadRules has looked for them.
	dead []deadRule
}

func (r *run) newDigest(setup *opencode.Setup) *digest {
	d := &digest{ordinary: setup.Ordinary(), blockers: edit.Blockers(setup)}
	for _, layer := range setup.Layers {
		if !r.seenLayers[layer] {
			r.seenLayers[layer] = true
			d.freshLayers = append(d.freshLayers, layer)
		}
		for _, rule := range layer.Rules {
			if rule.Plain() {
				d.written = append(d.written, rule)
			}
		}
	}
	return d
}

// as returns the same look at the setup for another analyzer.
func (p Pass) as(analyzer *Analyzer) *Pass {
	p.analyzer = analyzer
	return &p
}

// Report records a finding. Its level defaults to the rule's.
func (p *Pass) Report(f finding.Finding) {
	f.Rule = p.analyzer.ID
	f.Level = cmp.Or(f.Level, p.analyzer.Level)
	p.findings = append(p.findings, &f)
}

// ReportRule records a finding about a rule, at the rule.
func (p *Pass) ReportRule(r *opencode.Rule, f finding.Finding) {
	f.At = r.At()
	f.Subjects = append(f.Subjects, r.At())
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

// decides reports whether the rule is the one that decides a request for an agent.
func (p *Pass) decides(r *opencode.Rule, agent *opencode.Agent, request policy.Request) bool {
	_, decider := p.decide(agent, request)
	return decider == r
}

// precedes reports whether one file loads before another, and in another folder.
func (p *Pass) precedes(a, b *opencode.Layer) bool {
	return a.Folder != b.Folder && slices.Index(p.Layers, a) < slices.Index(p.Layers, b)
}

// isSkillAnywhere also counts the other setups, as a global rule may be for a project's skill.
func (p *Pass) isSkillAnywhere(id string) bool {
	hasSkill := func(other *opencode.Setup) bool {
		return other.ConfigDir.Path == p.ConfigDir.Path && other.Skills.ByID(id) != nil
	}
	return p.Skills.ByID(id) != nil || p.ConfigDir.Path != "" && slices.ContainsFunc(p.setups, hasSkill)
}

// outcome says what becomes of a request, for an agent if one is named.
func outcome(request policy.Request, effect policy.Effect, agent string) string {
	text := opencode.Showable(request).String() + " " + effect.Outcome()
	if agent != "" {
		text += fmt.Sprintf(" for agent %q", agent)
	}
	return text
}

// undisturbed reports whether no rule in between could give a request of r
// another effect.
func undisturbed(r *opencode.Rule, between []*opencode.Rule) bool {
	return !slices.ContainsFunc(between, func(other *opencode.Rule) bool {
		return other.Unknown || other.Effect != r.Effect && other.MayOverlap(r.Scope)
	})
}
