package prove

import (
	"cmp"
	"slices"
	"strings"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/registry"
)

// V1 knows a skill or a Markdown agent by the name in its frontmatter, and V2 by
// its path. The file is what they have in common.

// rename is a skill or an agent that V2 knows under another name.
type rename struct {
	// action is V2's for the request that names it.
	action, old, id string
	// oldNameInUse is set if V2 has something else under the old name.
	oldNameInUse bool
}

// SkillOnV2 returns the id that V2 gives to a skill of V1's, if it loads the skill.
func (x *Crossing) SkillOnV2(name string) (string, bool) {
	id, loads := x.skillIDs[name]
	return id, loads
}

// Counterpart returns the V1 agent that a V2 agent stands for, or nil.
func (x *Crossing) Counterpart(agent *opencode.Agent) *opencode.Agent { return x.counterparts[agent] }

// placeInTree is the same for one file in two versions of a tree.
func placeInTree(s *opencode.Setup, path string) string {
	return strings.TrimPrefix(path, s.Tree().Root)
}

// skillFiles returns the skills that have a file, those that lose to a twin included.
func skillFiles(s *opencode.Setup) []*registry.Skill {
	skills := slices.Clone(s.Skills.Skills)
	for _, twin := range s.Skills.Twins {
		skills = append(skills, twin.Loser)
	}
	return slices.DeleteFunc(skills, func(skill *registry.Skill) bool { return skill.File == nil })
}

func (x *Crossing) matchSkills() {
	names := map[string]string{}
	for _, skill := range skillFiles(x.V1) {
		names[placeInTree(x.V1, skill.Entry.Real)] = skill.ID
	}
	x.skillIDs = map[string]string{}
	for _, skill := range x.V2.Skills.Skills {
		name, onV1 := names[placeInTree(x.V2, skill.Entry.Real)]
		if !onV1 {
			continue
		}
		if x.skillIDs[name] == "" || name == skill.ID {
			x.skillIDs[name] = skill.ID
		}
		if name != skill.ID {
			inUse := x.V2.Skills.ByID(name) != nil
			x.renames = append(x.renames, rename{action: opencode.SkillAction, old: name, id: skill.ID, oldNameInUse: inUse})
		}
	}
}

// matchAgents pairs agents by name and, failing that, by their Markdown file.
func (x *Crossing) matchAgents() {
	byName := map[string]*opencode.Agent{}
	for _, agent := range x.V1.Agents {
		byName[agent.CalledAs()] = agent
	}
	oldNames := map[string]string{}
	for _, layer := range x.V1.Layers {
		if declared := layer.Declarations; !layer.IsConfig() && len(declared) == 1 {
			oldNames[layer.ID] = declared[0].ID
		}
	}
	x.counterparts = map[*opencode.Agent]*opencode.Agent{}
	for _, agent := range x.V2.Agents {
		old := cmp.Or(byName[agent.ID], byName[oldNames[agent.ID]])
		if old == nil {
			continue
		}
		x.counterparts[agent] = old
		if name := old.CalledAs(); name != agent.ID {
			inUse := x.V2.Agent(name) != nil
			x.renames = append(x.renames, rename{action: opencode.V2.Subagent, old: name, id: agent.ID, oldNameInUse: inUse})
		}
	}
}

// followRenames adds a rule for each new name that the restated rules do not
// already treat as the V1 rules treated the old one.
func (x *Crossing) followRenames(old, restated []*opencode.Rule) []*opencode.Rule {
	if len(x.renames) == 0 {
		return restated
	}
	before, after := opencode.ListOf(old), opencode.ListOf(restated)
	for _, renamed := range x.renames {
		was := before.Last(policy.Request{Action: opencode.V1.Action(renamed.action), Resource: renamed.old})
		now := after.Last(policy.Request{Action: renamed.action, Resource: renamed.id})
		// Each list starts with a rule for everything. A listed rule already speaks of the new name.
		if restated[now].Effect != old[was].Effect && restated[now].Form != opencode.Listed {
			restated = append(restated, x.Reworded(old[was], renamed.action, renamed.id))
		}
	}
	return restated
}
