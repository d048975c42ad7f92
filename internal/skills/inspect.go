package skills

import (
	"fmt"
	"path"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/registry"
)

// Inspection is the answer of inspect.
type Inspection struct {
	Envelope
	*Details
}

// Details are what inspect says of a skill that it found.
type Details struct {
	MatchedBy       string        `json:"matchedBy"`
	Skill           Skill         `json:"skill"`
	IDDerivation    Derivation    `json:"idDerivation"`
	Agents          []AgentHit    `json:"agents"`
	DivergentAgents []AgentEffect `json:"divergentAgents"`
	Caller          CallerHit     `json:"caller"`
	Conclusion      Conclusion    `json:"conclusion"`
}

// Skill is a row of list, with what the skill's file says.
type Skill struct {
	Row
	NameDiffersFromID bool `json:"nameDiffersFromId"`
	Frontmatter       struct {
		Name                   *string `json:"name"`
		DisableModelInvocation *bool   `json:"disableModelInvocation"`
	} `json:"frontmatter"`
}

// CallerHit is what the calling agent gets, and whether a rule for more than this skill denies it.
type CallerHit struct {
	AgentHit
	CoveredByBroaderRule bool     `json:"coveredByBroaderRule"`
	BroaderRule          *HitRule `json:"broaderRule"`
}

// Conclusion is the skill's state for the caller.
type Conclusion struct {
	State   string `json:"state"`
	Message string `json:"message"`
}

// Derivation says how a skill got its id.
type Derivation struct {
	IDSource  string `json:"idSource"`
	PathField string `json:"pathField"`
	Dir       string `json:"dir"`
	Base      string `json:"base"`
	Rule      string `json:"rule"`
	Explained string `json:"explained"`
}

// AgentEffect is what one agent gets for a skill.
type AgentEffect struct {
	ID     string        `json:"id"`
	Effect policy.Effect `json:"effect"`
}

// AgentHit adds the rule that decides it, and the same in prose.
type AgentHit struct {
	AgentEffect
	Hit
	By string `json:"-"`
}

// Inspect says all that is known of one skill.
func Inspect(setup *opencode.Setup, q Query) *Inspection {
	answer := &Inspection{}
	s := begin("inspect", setup, q, &answer.Envelope)
	skill := s.resolve(q)
	if skill == nil {
		return answer
	}
	answer.Details = s.details(skill)
	if skill.ID != q.ID {
		answer.MatchedBy = "name"
	}
	return answer
}

func (s *invocation) details(skill *registry.Skill) *Details {
	d := &Details{
		MatchedBy:       "id",
		Skill:           s.skill(skill),
		Agents:          []AgentHit{},
		DivergentAgents: []AgentEffect{},
		Caller:          s.callerHit(skill.ID),
	}
	d.IDDerivation = s.derivation(skill, d.Skill.Path)
	for _, agent := range s.Agents {
		hit := s.agentHit(agent, skill.ID)
		d.Agents = append(d.Agents, hit)
		if hit.Effect != d.Caller.Effect {
			d.DivergentAgents = append(d.DivergentAgents, hit.AgentEffect)
		}
	}
	outcome := d.Caller.Effect.Outcome()
	d.Conclusion = Conclusion{
		State:   state(d.Caller.Effect),
		Message: fmt.Sprintf("loading %q %s for agent %q, by %s", skill.ID, outcome, s.caller.ID, d.Caller.By),
	}
	return d
}

func (s *invocation) skill(skill *registry.Skill) Skill {
	described := Skill{Row: s.row(skill, s.sources()), NameDiffersFromID: skill.Name != skill.ID}
	described.Frontmatter.DisableModelInvocation = skill.DisableModelInvocation
	if skill.NameAt.File != nil {
		described.Frontmatter.Name = &skill.Name
	}
	return described
}

func (s *invocation) callerHit(id string) CallerHit {
	hit := CallerHit{AgentHit: s.agentHit(s.caller, id)}
	if hit.Effect == policy.Deny && hit.Rule != nil && hit.Rule.Resource != id {
		hit.CoveredByBroaderRule = true
		hit.BroaderRule = hit.Rule
	}
	return hit
}

func (s *invocation) agentHit(agent *opencode.Agent, id string) AgentHit {
	effect, hit := s.hit(agent, id)
	return AgentHit{AgentEffect: AgentEffect{ID: agent.ID, Effect: effect}, Hit: hit, By: s.describe(hit.decider)}
}

func (s *invocation) derivation(skill *registry.Skill, file string) Derivation {
	d := Derivation{IDSource: "registry", PathField: "path", Dir: path.Dir(file), Base: path.Base(file)}
	switch {
	case skill.File == nil:
		d.Rule = "a built-in skill has a fixed id"
	case s.Generation.Skills == registry.ByName:
		d.PathField = "location"
		d.Rule = "V1 takes the name in the frontmatter"
	case skill.Entry.Name == registry.FileName:
		d.Rule = registry.FileName + " takes its folder's name"
	default:
		d.Rule = "NAME.md takes NAME"
	}
	d.Explained = fmt.Sprintf("%s, so the id is %q", d.Rule, skill.ID)
	return d
}
