package skills

import (
	"cmp"
	"fmt"
	"strings"

	"ocvet/internal/access"
	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/source"
	"ocvet/internal/words"
	"ocvet/registry"
)

// invocation is one command's look at a setup.
type invocation struct {
	*opencode.Setup
	*Envelope
	caller   *opencode.Agent
	verified bool
	quoter   finding.Quoter
}

func begin(action string, setup *opencode.Setup, q Query, answer *Envelope) *invocation {
	*answer = Envelope{SchemaVersion: 1, Action: action, OK: true, Warnings: access.Caveats(setup), Host: new(access.HostOf(setup))}
	s := &invocation{Setup: setup, Envelope: answer, quoter: finding.Quoter{}}
	if s.caller, s.verified = setup.Caller(q.Agent); !s.verified {
		s.warn(fmt.Sprintf("there is no agent %q, so %q stands in", cmp.Or(q.Agent, setup.DefaultAgent.Written(), "build"), s.caller.ID))
	}
	if setup.Sidecar.Err != nil {
		s.warn(fmt.Sprintf("%s is unreadable, so no record counts: %v", s.path(setup.Sidecar.File), setup.Sidecar.Err))
	}
	return s
}

func (s *invocation) path(file *source.File) string { return s.pathOf(file.Path) }

func (s *invocation) pathOf(path string) string { return s.Tree().Shown(path) }

func (s *invocation) hit(agent *opencode.Agent, id string) (policy.Effect, Hit) {
	decision := agent.Access.Decide(opencode.SkillRequest(id))
	hit := Hit{Index: decision.Index, decider: s.Decider(agent, decision)}
	if r := hit.decider; r != nil {
		if hit.Rule = (&HitRule{r.Action, r.Resource, r.EffectText()}); r.Agent != "" || r.Form == opencode.Policy {
			hit.Place = new(access.PlaceOf(s.Setup, r.At()))
		}
	}
	if decision.Gate != policy.NoGate {
		hit.Index = policy.NoRule
	}
	return decision.Effect, hit
}

// describe names the rule of a hit, and its place.
func (s *invocation) describe(hit Hit) string {
	r := hit.decider
	if r == nil {
		return "no rule"
	}
	kind := "the rule"
	if r.Form == opencode.Policy {
		kind = "the policy"
	} else if r.Agent != "" {
		kind = "the agent's own rule"
	}
	return fmt.Sprintf("%s %s (%s)", kind, r, access.PlaceOf(s.Setup, r.At()))
}

func (s *invocation) ruleText(r *opencode.Rule) RuleText {
	at := r.At()
	lines := source.Span{File: at.File, Start: at.File.LineAt(at.Start).Start, End: at.File.LineAt(at.End).End}
	return RuleText{s.path(at.File), at.Line(), strings.TrimSpace(s.quoter.Quote(lines))}
}

// resolve finds the skill that a query means, and says whether by id or by name.
// With none, the answer holds the refusal.
func (s *invocation) resolve(q Query, idAsName bool) (*registry.Skill, string) {
	if q.ID == "" && q.Name == "" {
		s.fail("missing_param", "no skill was named; give its id, or --name")
		return nil, ""
	}
	if skill := s.Skills.ByID(q.ID); skill != nil {
		return skill, "id"
	}
	named := s.matching(func(skill *registry.Skill) bool { return q.Name != "" && skill.Name == q.Name })
	if len(named) == 0 && idAsName {
		named = s.matching(func(skill *registry.Skill) bool { return skill.Name == q.ID })
	}
	input := cmp.Or(q.ID, q.Name)
	switch len(named) {
	case 1:
		return s.Skills.ByID(named[0]), "name"
	case 0:
		has := func(text string) bool { return strings.Contains(strings.ToLower(text), strings.ToLower(input)) }
		s.Near = s.matching(func(skill *registry.Skill) bool { return has(skill.ID) || !idAsName && has(skill.Name) })
		next := "ocvet list shows them all"
		if len(s.Near) > 0 {
			next = "try " + words.Quoted(s.Near)
		}
		s.fail("skill_not_found", fmt.Sprintf("there is no skill %q; %s", input, next))
	default:
		for _, id := range named {
			s.Candidates = append(s.Candidates, Candidate{ID: id})
		}
		s.fail("name_ambiguous", fmt.Sprintf("%s have that name; give one of these ids", words.Quoted(named)))
	}
	return nil, ""
}

func (s *invocation) matching(test func(*registry.Skill) bool) []string {
	ids := []string{}
	for _, skill := range s.Skills.Skills {
		if test(skill) {
			ids = append(ids, skill.ID)
		}
	}
	return ids
}

// state is the plugin's word for an effect.
func state(effect policy.Effect) string {
	switch effect {
	case policy.Deny:
		return "disabled"
	case policy.Ask:
		return "ask"
	default:
		return "available"
	}
}
