package analyzers

import (
	"slices"
	"strings"

	"ocvet/internal/lazy"
	"ocvet/internal/opencode"
	"ocvet/registry"
)

// This file finds the skill that a rule names, rightly or not.

// skillUnder is a skill's id in any setup that has the global folder.
type skillUnder struct{ global, id string }

// isSkillAnywhere also counts the other setups, as a global rule may be for a project's skill.
func (p *Pass) isSkillAnywhere(id string) bool {
	isHere := p.Skills.ByID(id) != nil
	if isHere || p.ConfigDir.Path == "" {
		return isHere
	}
	key := skillUnder{global: p.ConfigDir.Path, id: id}
	hasSkill := func(other *opencode.Setup) bool {
		return other.ConfigDir.Path == key.global && other.Skills.ByID(id) != nil
	}
	return lazy.Remember(p.skillExists, key, func() bool { return slices.ContainsFunc(p.setups, hasSkill) })
}

// skillCalled returns the skill that has a name or a folder, in any case, or nil.
func (p *Pass) skillCalled(name string) *registry.Skill {
	return lazy.Remember(p.skillsByAnyName, p.Skills, p.indexSkills)[strings.ToLower(name)]
}

func (p *Pass) indexSkills() map[string]*registry.Skill {
	index := map[string]*registry.Skill{}
	for _, skill := range p.Skills.Skills {
		index[strings.ToLower(skill.Name)] = skill
		index[strings.ToLower(skill.Folder)] = skill
	}
	return index
}

// servesOtherGeneration reports whether both generations read a rule, and the other one knows a skill by its pattern.
func (p *Pass) servesOtherGeneration(r *opencode.Rule) bool {
	name := r.Sample().Resource
	skill := p.skillCalled(name)
	return r.Form == opencode.Keyed && skill != nil && (name == skill.Name || name == skill.Folder)
}
