package access

import (
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/host"
	"ocvet/registry"
)

// compareRenamedSkills follows a skill to its new id, where rules may miss it.
func (c *comparison) compareRenamedSkills() {
	traits := func(s *host.Setup, skill *registry.Skill) []string {
		_, body, _ := strings.Cut(s.SkillText(skill), "\n---")
		return []string{"folder " + skill.Folder, "name " + skill.Name, "description " + skill.Description, "body " + strings.TrimSpace(body)}
	}
	gone := map[string]*registry.Skill{}
	for _, skill := range c.Before.Skills.Skills {
		if c.After.Skills.ByID(skill.ID) == nil {
			for _, trait := range traits(c.Before, skill) {
				gone[trait] = skill
			}
		}
	}
	delete(gone, "description ")
	delete(gone, "body ")
	for _, skill := range c.After.Skills.Skills {
		if len(gone) == 0 || c.Before.Skills.ByID(skill.ID) != nil {
			continue
		}
		own := traits(c.After, skill)
		if at := slices.IndexFunc(own, func(trait string) bool { return gone[trait] != nil }); at >= 0 {
			c.compareSkill(gone[own[at]], skill)
		}
	}
}

func (c *comparison) compareSkill(old, renamed *registry.Skill) {
	for _, now := range c.After.Agents {
		was := c.Before.Agent(now.ID)
		if was == nil {
			continue
		}
		request := host.SkillRequest(renamed.ID)
		before, after := c.provers[0].Decide(was.Access, host.SkillRequest(old.ID)).Effect, c.provers[0].Decide(now.Access, request).Effect
		if before != after {
			c.add(now.ID, request, before, after, renamed.At(), fmt.Sprintf("this skill was %q, and rules for that id no longer match it", old.ID))
		}
	}
	// A rule that was renamed along with its skill changes nothing that exists.
	c.diff.Changes = slices.DeleteFunc(c.diff.Changes, func(change Change) bool {
		was, now := c.Before.Agent(change.Agent), c.After.Agent(change.Agent)
		return change.Action == host.SkillAction && (change.Resource == old.ID || change.Resource == renamed.ID) && was != nil && now != nil &&
			was.Access.Decide(host.SkillRequest(old.ID)).Effect == now.Access.Decide(host.SkillRequest(renamed.ID)).Effect
	})
}
