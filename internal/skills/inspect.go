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
	MatchedBy string `json:"matchedBy"`
	Skill     struct {
		Row
		NameDiffersFromID bool `json:"nameDiffersFromId"`
		Frontmatter       struct {
			Name                   *string `json:"name"`
			DisableModelInvocation *bool   `json:"disableModelInvocation"`
		} `json:"frontmatter"`
	} `json:"skill"`
	IDDerivation    Derivation    `json:"idDerivation"`
	Agents          []AgentHit    `json:"agents"`
	DivergentAgents []AgentEffect `json:"divergentAgents"`
	Caller          struct {
		AgentHit
		CoveredByBroaderRule bool     `json:"coveredByBroaderRule"`
		BroaderRule          *HitRule `json:"broaderRule"`
	} `json:"caller"`
	Conclusion struct {
		State   string `json:"state"`
		Message string `json:"message"`
	} `json:"conclusion"`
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
	skill, matchedBy := s.resolve(q, false)
	if skill == nil {
		return answer
	}
	d := &Details{MatchedBy: matchedBy, Agents: []AgentHit{}, DivergentAgents: []AgentEffect{}}
	answer.Details = d
	d.Skill.Row, d.Skill.NameDiffersFromID = s.row(skill, s.sources()), skill.Name != skill.ID
	if d.Skill.Frontmatter.DisableModelInvocation = skill.DisableModelInvocation; skill.NameAt.File != nil {
		d.Skill.Frontmatter.Name = &skill.Name
	}
	d.IDDerivation = s.derivation(skill, d.Skill.Path)

	d.Caller.AgentHit = s.agentHit(s.caller, skill.ID)
	for _, agent := range s.Agents {
		hit := s.agentHit(agent, skill.ID)
		if d.Agents = append(d.Agents, hit); hit.Effect != d.Caller.Effect {
			d.DivergentAgents = append(d.DivergentAgents, hit.AgentEffect)
		}
	}
	if d.Caller.Effect == policy.Deny && d.Caller.Rule != nil && d.Caller.Rule.Resource != skill.ID {
		d.Caller.CoveredByBroaderRule, d.Caller.BroaderRule = true, d.Caller.Rule
	}
	d.Conclusion.State = state(d.Caller.Effect)
	d.Conclusion.Message = fmt.Sprintf("loading %q %s for agent %q, by %s", skill.ID, d.Caller.Effect.Outcome(), s.caller.ID, d.Caller.By)
	return answer
}

func (s *invocation) agentHit(agent *opencode.Agent, id string) AgentHit {
	effect, hit := s.hit(agent, id)
	return AgentHit{AgentEffect{agent.ID, effect}, hit, s.describe(hit)}
}

func (s *invocation) derivation(skill *registry.Skill, file string) Derivation {
	d := Derivation{IDSource: "registry", PathField: "path", Dir: path.Dir(file), Base: path.Base(file)}
	switch {
	case skill.File == nil:
		d.Rule = "a built-in skill has a fixed id"
	case s.Generation.Skills == registry.ByName:
		d.PathField, d.Rule = "location", "V1 takes the name in the frontmatter"
	case skill.Entry.Name == registry.FileName:
		d.Rule = registry.FileName + " takes its folder's name"
	default:
		d.Rule = "NAME.md takes NAME"
	}
	d.Explained = fmt.Sprintf("%s, so the id is %q", d.Rule, skill.ID)
	return d
}
