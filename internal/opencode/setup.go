// Package opencode models what OpenCode V1 and V2 do with their files: the setup
// that they end up with, and a record of all that they drop on the way.
package opencode

import (
	"slices"
	"strings"

	"ocvet/internal/policy"
	"ocvet/internal/secrets"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
	"ocvet/registry"
)

// Setup is what one start of OpenCode loads.
type Setup struct {
	SearchPath *workspace.SearchPath
	Choice
	// Layers are the files, earliest first.
	Layers []*Layer
	// Top holds the top-level rules of all files, in the order that they apply.
	Top    []*Rule
	Agents []*Agent
	// DisabledAt holds where a file switched an agent off, by its id.
	DisabledAt map[string]source.Span
	// DefaultAgent is the value of default_agent, or nil.
	DefaultAgent *source.Node
	// SubagentDepth is how long a chain of subagents may be.
	SubagentDepth int
	// Gates are the policies that deny requests, then those that remove skills.
	Gates [2][]*Rule
	// Overwritten are the V1 rules that a later file's key replaced.
	Overwritten []*Rule
	Skills      *registry.Registry
	// Tools are the names of the custom tools' files.
	Tools []string
	// ConfigDir is the global folder that holds the sidecar.
	ConfigDir workspace.Entry
	Sidecar   *registry.Sidecar
	Drops     []Drop
	// Dialects holds a key that shows each dialect, if the files have one.
	Dialects Dialects

	loader   *Loader
	defaults []*Rule
	gates    []*policy.List
}

// Agent returns the agent with the id, or nil.
func (s *Setup) Agent(id string) *Agent {
	if at := slices.IndexFunc(s.Agents, func(a *Agent) bool { return a.ID == id }); at >= 0 {
		return s.Agents[at]
	}
	return nil
}

// AgentOrNone returns the agent with the id or, if there is none, NoAgent.
func (s *Setup) AgentOrNone(id string) *Agent {
	if agent := s.Agent(id); agent != nil {
		return agent
	}
	return s.NoAgent(id)
}

// Knows reports whether an agent has the id, even one that is switched off.
func (s *Setup) Knows(id string) bool { return s.Agent(id) != nil || s.DisabledAt[id].File != nil }

// AgentIDs returns the ids of the agents.
func (s *Setup) AgentIDs() []string {
	ids := make([]string, len(s.Agents))
	for i, agent := range s.Agents {
		ids[i] = agent.ID
	}
	return ids
}

// Declared returns the agent that is declared under the name, or nil.
func (s *Setup) Declared(name string) *Agent {
	if at := slices.IndexFunc(s.Agents, func(a *Agent) bool { return a.key == name }); at >= 0 {
		return s.Agents[at]
	}
	return s.Agent(name)
}

// Ordinary stands for an agent with no rules but the defaults and the top-level ones.
func (s *Setup) Ordinary() *Agent {
	if build := s.Agent("build"); build != nil && len(build.Own) == 0 {
		return build
	}
	rules := slices.Concat(s.defaults, s.Top, s.Generation.Closing)
	return &Agent{Rules: rules, Access: policy.Access{Rules: ListOf(rules), Gates: s.gates, Unmatched: policy.Ask}}
}

// Caller returns the agent with the id or, given none, the default one. If
// there is no such agent, it returns the first visible one and false.
func (s *Setup) Caller(id string) (*Agent, bool) {
	if id == "" {
		if id = s.DefaultAgent.Str(); id == "" {
			id = "build"
		}
	}
	if agent := s.Agent(id); agent != nil {
		return agent, true
	}
	if at := slices.IndexFunc(s.Agents, func(a *Agent) bool { return !a.Hidden }); at >= 0 {
		return s.Agents[at], false
	}
	return s.NoAgent(id), false
}

// NoAgent stands for an agent that does not exist, and so may do nothing.
func (s *Setup) NoAgent(id string) *Agent {
	return &Agent{ID: id, Access: policy.Access{Rules: policy.NewList(nil), Gates: s.gates, Unmatched: policy.Deny}}
}

// Decider returns the rule or policy that made a decision for the agent, or nil
// if nothing matched.
func (s *Setup) Decider(agent *Agent, d policy.Decision) *Rule {
	switch {
	case d.Gate != policy.NoGate:
		return s.Gates[d.Gate][d.Index]
	case d.Index == policy.NoRule:
		return nil
	default:
		return agent.Rules[d.Index]
	}
}

// Scope returns the requests that a rule would match here, with ~ read as the host reads it.
func (s *Setup) Scope(action, pattern string) *policy.Scope {
	return policy.NewScope(action, s.Generation.Expand(action, pattern, s.SearchPath.Home))
}

// SkillAction is the action of a request to load a skill.
const SkillAction = "skill"

// SkillRequest is the request to load a skill.
func SkillRequest(id string) policy.Request { return policy.Request{Action: SkillAction, Resource: id} }

// RemovedBy returns the policy that takes a skill out of the registry, or nil.
func (s *Setup) RemovedBy(skillID string) *Rule {
	if at := s.gates[skillGate].Last(SkillRequest(skillID)); at != policy.NoRule && s.Gates[skillGate][at].Effect == policy.Deny {
		return s.Gates[skillGate][at]
	}
	return nil
}

// Permission is the agent's access as OpenCode's permission check sees it,
// which knows nothing of the skills that a policy removed.
func (a *Agent) Permission() policy.Access {
	access := a.Access
	access.Gates = access.Gates[:skillGate]
	return access
}

// Bare reports whether the setup has no file at all.
func (s *Setup) Bare() bool {
	return len(s.Layers) == 0 && len(s.Drops) == 0 && !s.Sidecar.Exists && !slices.ContainsFunc(s.Skills.Skills, func(skill *registry.Skill) bool { return skill.File != nil })
}

// Reads reports whether a file, given by its real path, is part of the setup.
func (s *Setup) Reads(path string) bool {
	return s.Sidecar.File.Real == path ||
		slices.ContainsFunc(s.Layers, func(l *Layer) bool { return l.Entry.Real == path }) ||
		slices.ContainsFunc(s.Drops, func(d Drop) bool { return d.At.File.Real == path }) ||
		slices.ContainsFunc(s.Skills.Skills, func(skill *registry.Skill) bool { return skill.Entry.Real == path }) ||
		slices.ContainsFunc(s.Skills.Twins, func(twin registry.Twin) bool { return twin.Loser.Entry.Real == path })
}

// Live reports whether the setup is this machine's, so that what is not seen is not there.
func (s *Setup) Live() bool { return s.loader.tree.Live() }

// SkillText returns the whole text of a skill.
func (s *Setup) SkillText(skill *registry.Skill) string { return s.loader.skills.Text(skill) }

// Shown returns a pattern or a request's resource as people write it, with no secret in it.
func Shown(resource string) string {
	if resource == workspace.RepoHome || strings.HasPrefix(resource, workspace.RepoHome+"/") {
		resource = resource[1:]
	}
	return secrets.Mask(resource)
}

// The places in Setup.Gates.
const (
	toolGate = iota
	skillGate
)

// finish gives each agent its access. Agents with the same rules share a list.
func (s *Setup) finish() {
	for _, policies := range s.Gates {
		s.gates = append(s.gates, ListOf(policies))
	}
	for i, agent := range s.Agents {
		agent.Access = policy.Access{Gates: s.gates, Unmatched: policy.Ask}
		if twin := slices.IndexFunc(s.Agents[:i], func(other *Agent) bool {
			return len(other.Own) == 0 && len(agent.Own) == 0 && slices.Equal(other.Rules, agent.Rules)
		}); twin >= 0 {
			agent.Access.Rules = s.Agents[twin].Access.Rules
		} else {
			agent.Access.Rules = ListOf(agent.Rules)
		}
	}
}

// Configs returns the config files of the global folder, earliest first.
func (s *Setup) Configs() []*Layer {
	return slices.DeleteFunc(slices.Clone(s.Layers), func(l *Layer) bool { return !l.IsConfig || l.Folder != s.ConfigDir.Path })
}

// Config returns the config file of the global folder that has the name, or nil.
func (s *Setup) Config(name string) *Layer {
	for _, layer := range s.Configs() {
		if layer.Entry.Name == name {
			return layer
		}
	}
	return nil
}
