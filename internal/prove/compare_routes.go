package prove

import (
	"slices"

	"ocvet/internal/lazy"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/prove/routes"
)

// Every step of a route is allowed, so as a rule a route opens because a request
// gets a weaker effect, and Opens says what follows from that change. But with no
// such request, an agent may also be able to hand work to another, or be given the
// shell, in which some lines make no request.

// MayOpen reports whether a rule now lets an agent make the request with no prompt.
func (c Change) MayOpen() bool {
	byRule := c.NewRule != nil && c.Route == nil
	return c.Widens() && c.After == policy.Allow && byRule && c.AgentID() != "" && !c.Internal()
}

// Opens returns what a widening lets its agent do with no prompt.
func (c *Comparer) Opens(before, after *opencode.Setup, change Change) []routes.Ability {
	// On the way back to V1, the change has V2's terms and the setup has not.
	downgrade := before.Generation != after.Generation && after.Generation == opencode.V1
	if !change.MayOpen() || downgrade {
		return nil
	}
	if change.Cause == CauseRuleDecides {
		return c.finder.In(after).Opens(change.Now, change.NewRule)
	}
	return c.gained(before, after, change)
}

// gained returns the powers that an agent lacked, and that it now has by the rule that decides a change.
func (c *Comparer) gained(before, after *opencode.Setup, change Change) []routes.Ability {
	var had []routes.Ability
	if change.Was != nil {
		had = c.powersOf(before, before.AgentOrNone(change.Was.ID))
	}
	return slices.DeleteFunc(slices.Clone(c.powersOf(after, change.Now)), func(ability routes.Ability) bool {
		isOld := slices.ContainsFunc(had, func(old routes.Ability) bool { return old.Power == ability.Power })
		usesAction := func(step routes.Step) bool { return step.Action == change.Request.Action }
		return isOld || ability.Route.Rule != change.NewRule || !slices.ContainsFunc(ability.Route.Steps, usesAction)
	})
}

func (c *Comparer) powersOf(s *opencode.Setup, agent *opencode.Agent) []routes.Ability {
	return lazy.Remember(c.powers, agent, func() []routes.Ability { return c.finder.In(s).Powers(agent) })
}
