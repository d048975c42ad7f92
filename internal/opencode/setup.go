// Package opencode models what OpenCode V1 and V2 do with their files: the setup
// that they end up with, and typed facts about what they drop on the way. It
// judges nothing, and words nothing.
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
	// ConfigFolders are searched for agents, commands, plugins and tools.
	ConfigFolders []ConfigFolder
	*assembly
	// SubagentDepth is how long a chain of subagents may be.
	SubagentDepth int
	Skills        *registry.Registry
	// Tools are the names of the custom tools' files.
	Tools []string
	// ConfigDir is the global folder that holds the sidecar.
	ConfigDir workspace.Entry
	Sidecar   *registry.Sidecar
	Facts     []Fact
	// Approvals are the saved approvals, once something has read them from the database.
	Approvals []*Rule
	// Dialects holds a key that shows each dialect, if the files have one.
	Dialects Dialects

	loader *Loader
	// approved is the same setup with its approvals deciding, or nil.
	approved *Setup
}

// Tree returns the tree that the setup was read from.
func (s *Setup) Tree() *workspace.Tree { return s.loader.tree }

// Loader returns the loader that read the setup, and knows its files.
func (s *Setup) Loader() *Loader { return s.loader }

// Live reports whether the setup is this machine's, so that what is not seen is not there.
func (s *Setup) Live() bool { return s.Tree().Live() }

// Decider returns the rule or policy that made a decision for the agent, or nil
// if nothing matched.
func (s *Setup) Decider(agent *Agent, d policy.Decision) *Rule {
	switch {
	case d.Gate == policy.Approved:
		return s.Approvals[d.Index]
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
	pattern = s.Generation.Expand(action, pattern, s.SearchPath.Home)
	return s.loader.letterCase.scope(policy.NewScope(action, pattern))
}

// SkillAction is the action of a request to load a skill.
const SkillAction = "skill"

// SkillRequest is the request to load a skill.
func SkillRequest(id string) policy.Request { return policy.Request{Action: SkillAction, Resource: id} }

// SkillText returns the whole text of a skill.
func (s *Setup) SkillText(skill *registry.Skill) string { return s.loader.skills.Text(skill) }

// LastSetting returns a setting from the last file that has it, or nil.
func (s *Setup) LastSetting(keys ...string) *source.Node { return lastSetting(s.Layers, keys...) }

func lastSetting(layers []*Layer, keys ...string) *source.Node {
	for _, layer := range slices.Backward(layers) {
		if value := layer.Setting(keys...); value != nil {
			return value
		}
	}
	return nil
}

// Shown returns a pattern or a request's resource as people write it, with no secret in it.
func Shown(resource string) string {
	if resource == workspace.RepoHome || strings.HasPrefix(resource, workspace.RepoHome+"/") {
		resource = resource[1:]
	}
	return secrets.Mask(resource)
}
