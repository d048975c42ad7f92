package migrate

import (
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/source"
)

// Files that are V2's already can still have lost a restriction of V1's. They
// may have been in use on V2 for long, so it is listed and not written back.

const permissionVariable = "$OPENCODE_PERMISSION"

// leftovers returns what is lost although some of the stage's files are V2's. v2 is how V2 reads the stage.
func (s *stage) leftovers(v2 *opencode.Setup) []remark {
	if !s.mixed() {
		return nil
	}
	c := newCarrier(s, v2)
	return append(c.unreadConfigs(), c.missedSkills()...)
}

// unreadConfigs lists what only V1 reads, and that no migration will take along.
func (c *carrier) unreadConfigs() []remark {
	var found []remark
	for _, layer := range c.V1.Layers {
		lost := remark{kind: Looser, subject: "file", at: layer.Doc.File.Start()}
		switch {
		case layer.Entry.Name == oldConfigName && c.stage.isMigrated(layer) && c.isStranded(layer):
			lost.request = settingRequest(oldConfigName)
			lost.message = oldConfigIsLost
			lost.advice = "the config beside it is V2's already; move what you still need there, and delete this file"
		case layer.Entry.Path == permissionVariable && !c.stage.pending && slices.ContainsFunc(layer.Rules, c.isLost):
			lost.request = settingRequest(permissionVariable)
			lost.message = "V2 does not read this variable"
			lost.advice = "move its rules to a config, and unset it"
		default:
			continue
		}
		found = append(found, lost)
	}
	return found
}

// isStranded reports whether a config.json says something that V2 was not told.
// A migration copies a linked one and leaves it, so only its restrictions count.
func (c *carrier) isStranded(layer *opencode.Layer) bool {
	if c.V1.Tree().LinkTarget(layer.Entry.Path) != "" {
		return slices.ContainsFunc(layer.Rules, c.isLost)
	}
	isSetting := func(member *source.Node) bool { return member.Name() != "$schema" }
	return slices.ContainsFunc(layer.Doc.Root.Entries(), isSetting)
}

// isLost reports whether a V1 rule is a restriction that no file of V2's has.
func (c *carrier) isLost(rule *opencode.Rule) bool {
	isMissing := func(carried *opencode.Rule) bool {
		isSame := func(other *opencode.Rule) bool {
			return other.Agent == rule.Agent && other.Key() == carried.Key() && !other.Effect.Weaker(rule.Effect)
		}
		hasIt := func(layer *opencode.Layer) bool { return slices.ContainsFunc(layer.Rules, isSame) }
		return !slices.ContainsFunc(c.V2.Layers, hasIt)
	}
	return rule.Effect.Restricts() && slices.ContainsFunc(c.carry(rule), isMissing)
}

// missedSkills lists the skills that a rule restricts by the name that V1 knew,
// as it does if its file was migrated where the skill could not be seen.
func (c *carrier) missedSkills() []remark {
	var found []remark
	for _, skill := range c.V1.Skills.Skills {
		id, loads := c.SkillOnV2(skill.ID)
		if !loads || id == skill.ID {
			continue
		}
		byName := policy.Request{Action: opencode.SkillAction, Resource: skill.ID}
		byID := policy.Request{Action: opencode.SkillAction, Resource: id}
		for _, agent := range c.V2.Agents {
			meant, now := agent.Access.Decide(byName), agent.Access.Decide(byID)
			if agent.Internal() || !now.Effect.Weaker(meant.Effect) {
				continue
			}
			// A rule that only the id matches was written with V2 in mind.
			if winner := c.V2.Decider(agent, now); winner != nil && !winner.Contains(byName) {
				continue
			}
			found = append(found, remark{
				kind: Looser, subject: "rule", at: c.V2.Decider(agent, meant).At(), agents: []string{agent.ID},
				request: byID, before: meant.Effect, after: now.Effect,
				message: skillByFolder, advice: "add the same rule for the name of its folder",
			})
		}
	}
	return found
}
