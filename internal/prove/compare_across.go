package prove

import (
	"cmp"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/registry"
)

// crossingBetween returns the crossing between two setups, or nil if they have one generation.
func crossingBetween(before, after *opencode.Setup) *Crossing {
	switch before.Generation {
	case after.Generation:
		return nil
	case opencode.V1:
		return Across(before, after)
	default:
		return Across(after, before)
	}
}

func (c *comparison) upgrades() bool { return c.crossing != nil && c.crossing.V1 == c.before }

// terms returns the generation whose names for actions the changes have.
func (c *comparison) terms() *opencode.Generation {
	if c.crossing != nil {
		return opencode.V2
	}
	return c.after.Generation
}

// inTermsOf returns a request, as it is typed, with a generation's name for its action.
func inTermsOf(generation *opencode.Generation, typed policy.Request) policy.Request {
	return policy.Request{Action: generation.Action(typed.Action), Resource: typed.Resource}
}

func (c *comparison) pairAgentsAcross() []agentPair {
	var pairs []agentPair
	for _, pair := range c.crossing.Pairs() {
		if c.upgrades() {
			pairs = append(pairs, agentPair{was: pair.V1, now: pair.V2})
		} else {
			pairs = append(pairs, agentPair{was: pair.V2, now: pair.V1})
		}
	}
	return pairs
}

// crossingRenames reports whether two ids are what the two generations call one
// skill. The crossing has then restated its rules already.
func (c *comparison) crossingRenames(old, current *registry.Skill) bool {
	if c.crossing == nil {
		return false
	}
	if !c.upgrades() {
		old, current = current, old
	}
	onV2, _ := c.crossing.SkillOnV2(old.ID)
	return onV2 == current.ID
}

// compareOutsideArguments records the commands that only V1 stops for naming a
// file outside the project.
func (c *comparison) compareOutsideArguments() {
	if !c.upgrades() {
		return
	}
	for _, pair := range c.agents {
		found, exists := c.crossing.ShellOutside(AgentPair{V1: pair.was, V2: pair.now})
		if exists {
			change := c.changeOf(pair, found)
			change.Blame = Blame{Cause: CauseOutsideArgument, At: cmp.Or(change.OldRule.At(), c.anyPlace())}
			c.Changes = append(c.Changes, change)
		}
	}
}
