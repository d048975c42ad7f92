// Package skills holds list, inspect, enable and disable. Their files and JSON
// are those of the plugin opencode-skill-management.
package skills

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/access"
	"ocvet/internal/finding"
	"ocvet/internal/host"
	"ocvet/internal/policy"
	"ocvet/internal/source"
	"ocvet/internal/words"
	"ocvet/internal/workspace"
	"ocvet/registry"
)

// Query is what a command was asked.
type Query struct {
	ID, Name, Agent string
	// Effect is the one that disable writes.
	Effect policy.Effect
	DryRun bool
}

// Envelope is what every answer has.
type Envelope struct {
	SchemaVersion int          `json:"schemaVersion"`
	Action        string       `json:"action"`
	OK            bool         `json:"ok"`
	Warnings      []string     `json:"warnings"`
	Error         *Failure     `json:"error,omitempty"`
	Host          *access.Host `json:"host,omitempty"`
	Near          []string     `json:"near,omitzero"`
	Candidates    []Candidate  `json:"candidates,omitzero"`
}

// Failure is why a command refused. Its message ends with what to do next.
type Failure struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// Failed returns the answer of a command that could not even read the setup.
func Failed(action string, err error) *Envelope {
	return &Envelope{SchemaVersion: 1, Action: action, Warnings: []string{}, Error: &Failure{internalError, err.Error()}}
}

const internalError = "internal_error"

func (e *Envelope) warn(text string) { e.Warnings = append(e.Warnings, text) }

func (e *Envelope) fail(code, message string) { e.OK, e.Error = false, &Failure{code, message} }

// Candidate is a skill's id or, if it has none, a rule.
type Candidate struct {
	ID string
	RuleText
}

// MarshalJSON writes an id as a string and a rule as an object.
func (c Candidate) MarshalJSON() ([]byte, error) {
	if c.ID != "" {
		return json.Marshal(c.ID)
	}
	return json.Marshal(c.RuleText)
}

// RuleText is a rule as it stands in its file.
type RuleText struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Text string `json:"text"`
}

// Hit is the rule that decides a skill for an agent.
type Hit struct {
	Index int      `json:"index"`
	Rule  *HitRule `json:"rule"`
	// The place is given for a policy or an agent's own rule, which enable cannot remove.
	*access.Place
	decider *host.Rule
}

// HitRule is a rule without its place.
type HitRule struct {
	Action   string `json:"action"`
	Resource string `json:"resource"`
	Effect   string `json:"effect"`
}

// session is one command's look at a setup.
type session struct {
	*host.Setup
	*Envelope
	caller   *host.Agent
	verified bool
	quoter   finding.Quoter
}

func begin(action string, setup *host.Setup, q Query, answer *Envelope) *session {
	*answer = Envelope{SchemaVersion: 1, Action: action, OK: true, Warnings: access.Caveats(setup), Host: new(access.HostOf(setup))}
	s := &session{Setup: setup, Envelope: answer, quoter: finding.Quoter{}}
	if s.caller, s.verified = setup.Caller(q.Agent); !s.verified {
		s.warn(fmt.Sprintf("there is no agent %q, so %q stands in", cmp.Or(q.Agent, setup.DefaultAgent.Written(), "build"), s.caller.ID))
	}
	if setup.Sidecar.Err != nil {
		s.warn(fmt.Sprintf("%s is unreadable, so no record counts: %v", s.path(setup.Sidecar.File), setup.Sidecar.Err))
	}
	return s
}

func (s *session) path(file *source.File) string { return access.Path(file, s.Live()) }

func (s *session) pathOf(path string) string { return s.path(&source.File{Path: path}) }

func (s *session) hit(agent *host.Agent, id string) (policy.Effect, Hit) {
	decision := agent.Access.Decide(host.SkillRequest(id))
	hit := Hit{Index: decision.Index, decider: s.Decider(agent, decision)}
	if r := hit.decider; r != nil {
		if hit.Rule = (&HitRule{r.Action, r.Resource, r.EffectText()}); r.Agent != "" || r.Form == host.Policy {
			hit.Place = new(access.PlaceOf(r.At(), s.Live()))
		}
	}
	if decision.Gate != policy.NoGate {
		hit.Index = policy.NoRule
	}
	return decision.Effect, hit
}

// describe names the rule of a hit, and its place.
func (s *session) describe(hit Hit) string {
	r := hit.decider
	if r == nil {
		return "no rule"
	}
	kind := "the rule"
	if r.Form == host.Policy {
		kind = "the policy"
	} else if r.Agent != "" {
		kind = "the agent's own rule"
	}
	return fmt.Sprintf("%s %s (%s)", kind, r, access.PlaceOf(r.At(), s.Live()))
}

func (s *session) ruleText(r *host.Rule) RuleText {
	at := r.At()
	lines := source.Span{File: at.File, Start: at.File.LineAt(at.Start).Start, End: at.File.LineAt(at.End).End}
	return RuleText{s.path(at.File), at.Line(), strings.TrimSpace(s.quoter.Quote(lines))}
}

// resolve finds the skill that a query means, and says whether by id or by name.
// With none, the answer holds the refusal.
func (s *session) resolve(q Query, idAsName bool) (*registry.Skill, string) {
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

func (s *session) matching(test func(*registry.Skill) bool) []string {
	ids := []string{}
	for _, skill := range s.Skills.Skills {
		if test(skill) {
			ids = append(ids, skill.ID)
		}
	}
	return ids
}

// target is the config that disable writes.
type target struct {
	entry workspace.Entry
	// layer is nil if the file is not there yet.
	layer *host.Layer
	notes []string
}

func (s *session) target() target {
	key, configs := s.Generation.RulesKey, s.Configs()
	for _, layer := range slices.Backward(configs) {
		if holder := layer.Doc.Root.Get(key); holder.Is(source.Array) || holder != nil && s.Generation.MergesByKey {
			return target{layer.Entry, layer, []string{fmt.Sprintf("%s has the top-level %q", layer.Entry.Name, key)}}
		}
	}
	for _, layer := range slices.Backward(configs) {
		if slices.Contains(workspace.ConfigNames, layer.Entry.Name) {
			return target{layer.Entry, layer, []string{fmt.Sprintf("no config has a top-level %q, and %s exists", key, layer.Entry.Name)}}
		}
	}
	return target{s.Tree().Child(s.ConfigDir, "opencode.jsonc"), nil, []string{"there is no config, so disable creates opencode.jsonc"}}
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
