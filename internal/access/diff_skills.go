package access

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"

	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/registry"
)

// compareRenamedSkills follows a skill to its new id, where rules may miss it.
func (c *comparison) compareRenamedSkills() {
	origins := sync.OnceValue(c.origins)
	for _, skill := range c.After.Skills.Skills {
		if c.Before.Skills.ByID(skill.ID) != nil || len(origins()) == 0 {
			continue
		}
		var best *registry.Skill
		own, votes := traits(c.After, skill), map[*registry.Skill]int{}
		for _, trait := range own {
			if old := origins()[trait]; old != nil {
				// A skill that is still there must be copied, and not just share a name.
				if votes[old]++; strings.HasPrefix(trait, nameTrait) && c.After.Skills.ByID(old.ID) == nil {
					votes[old] += len(own)
				}
				if votes[old] > votes[best] {
					best = old
				}
			}
		}
		if lines := len(own) - namingTraits; best != nil && 2*votes[best] >= max(lines, 1) && (c.After.Skills.ByID(best.ID) == nil || votes[best] >= lines && lines > 2) {
			c.compareSkill(best, skill)
		}
	}
}

const (
	nameTrait    = "\n"
	namingTraits = 3
)

// traits are what a skill is known again by: its names, and the lines of its body.
func traits(s *opencode.Setup, skill *registry.Skill) []string {
	all := []string{nameTrait + "folder " + skill.Folder, nameTrait + "name " + skill.Name, nameTrait + "about " + cmp.Or(skill.Description, skill.Path)}
	_, body, _ := strings.Cut(s.SkillText(skill), "\n---")
	for line := range strings.Lines(body) {
		if line = strings.TrimSpace(line); strings.ContainsFunc(line, unicode.IsLetter) {
			all = append(all, line)
		}
	}
	return all
}

// origins indexes by trait the old skills that are gone, or that a rule names.
func (c *comparison) origins() map[string]*registry.Skill {
	origins, blocked := map[string]*registry.Skill{}, edit.Blockers(c.Before)
	for _, skill := range c.Before.Skills.Skills {
		if c.After.Skills.ByID(skill.ID) == nil || blocked[skill.ID] != nil {
			for _, trait := range traits(c.Before, skill) {
				origins[trait] = skill
			}
		}
	}
	return origins
}

func (c *comparison) compareSkill(old, renamed *registry.Skill) {
	for _, now := range c.After.Agents {
		was := c.Before.Agent(now.ID)
		if was == nil {
			continue
		}
		request := opencode.SkillRequest(renamed.ID)
		before, after := c.provers[0].Decide(was.Access, opencode.SkillRequest(old.ID)).Effect, c.provers[0].Decide(now.Access, request).Effect
		if before != after {
			c.add(now.ID, request, before, after, renamed.At(), fmt.Sprintf("this is the skill %q under another id, which its rules do not match", old.ID))
		}
	}
	// A rule that was renamed along with its skill changes nothing that exists.
	c.diff.Changes = slices.DeleteFunc(c.diff.Changes, func(change Change) bool {
		was, now := c.Before.Agent(change.Agent), c.After.Agent(change.Agent)
		return change.Action == opencode.SkillAction && (change.Resource == old.ID && c.After.Skills.ByID(old.ID) == nil || change.Resource == renamed.ID) && was != nil && now != nil &&
			was.Access.Decide(opencode.SkillRequest(old.ID)).Effect == now.Access.Decide(opencode.SkillRequest(renamed.ID)).Effect
	})
}
