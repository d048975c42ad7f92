package skills

import (
	"cmp"
	"fmt"
	"strings"

	"ocvet/internal/access"
	"ocvet/internal/envelope"
	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/policy"
	"ocvet/internal/source"
	"ocvet/internal/spelling"
)

// invocation is one command's look at a setup.
type invocation struct {
	*opencode.Setup
	*Envelope
	query    Query
	blockers map[string][]*opencode.Rule
	caller   *opencode.Agent
	// verified is set if the caller is the agent that was asked for.
	verified bool
	quoter   *finding.Quoter
}

// begin starts a command's answer, and finds the calling agent.
func begin(action string, setup *opencode.Setup, q Query, answer *Envelope) *invocation {
	*answer = Envelope{Envelope: envelope.New(action, setup)}
	s := &invocation{
		Setup:    setup,
		Envelope: answer,
		query:    q,
		blockers: edit.Blockers(setup),
		quoter:   envelope.NewQuoter(),
	}
	s.caller, s.verified = setup.Caller(q.Agent)
	if !s.verified {
		wanted := cmp.Or(q.Agent, setup.DefaultAgent.Written(), "build")
		offer := spelling.Offer(wanted, setup.AgentIDs())
		s.Warn(fmt.Sprintf("there is no agent %q, so %q stands in%s", wanted, s.caller.ID, offer))
	}
	if err := setup.Sidecar.Err; err != nil {
		s.Warn(fmt.Sprintf("%s is unreadable, so no record counts: %v", s.path(setup.Sidecar.File), err))
	}
	return s
}

func (s *invocation) path(file *source.File) string { return s.pathOf(file.Path) }

func (s *invocation) pathOf(path string) string { return s.Tree().Shown(path) }

// hit returns an agent's effect for a skill, and the rule that gives it.
func (s *invocation) hit(agent *opencode.Agent, id string) (policy.Effect, Hit) {
	decision := agent.Access.Decide(opencode.SkillRequest(id))
	r := s.Decider(agent, decision)
	hit := Hit{Index: decision.Index, decider: r}
	if decision.Gate != policy.NoGate {
		hit.Index = policy.NoRule
	}
	if r == nil {
		return decision.Effect, hit
	}
	hit.Rule = &HitRule{Action: r.Action, Resource: r.Resource, Effect: r.EffectText()}
	if r.Agent != "" || r.Form == opencode.Policy {
		hit.Place = new(access.PlaceOf(s.Setup, r.At()))
	}
	return decision.Effect, hit
}

// describe names a rule and its place.
func (s *invocation) describe(r *opencode.Rule) string {
	kind := "the rule"
	switch {
	case r == nil:
		return "no rule"
	case r.Form == opencode.Policy:
		kind = "the policy"
	case r.Agent != "":
		kind = "the agent's own rule"
	}
	return fmt.Sprintf("%s %s (%s)", kind, r, access.PlaceOf(s.Setup, r.At()))
}

func (s *invocation) ruleText(r *opencode.Rule) RuleText {
	at := r.At()
	lines := source.Span{File: at.File, Start: at.File.LineAt(at.Start).Start, End: at.File.LineAt(at.End).End}
	text := strings.TrimSpace(envelope.QuoteLines(s.quoter, lines))
	return RuleText{File: s.path(at.File), Line: at.Line(), Text: text}
}

// unparsable refuses a config that has no tree to edit.
func (s *invocation) unparsable(layer *opencode.Layer) {
	failure := envelope.Unparsable(s.Setup, layer)
	s.Fail(failure.Code, failure.Message)
}

// The states of a skill.
const (
	Available = "available"
	Asking    = "ask"
	Disabled  = "disabled"
)

// state is the plugin's word for an effect.
func state(effect policy.Effect) string {
	switch effect {
	case policy.Deny:
		return Disabled
	case policy.Ask:
		return Asking
	default:
		return Available
	}
}
