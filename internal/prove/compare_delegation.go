package prove

import (
	"cmp"
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/prove/routes"
)

// compareDelegation records the routes through other agents that have opened or closed.
func (c *comparison) compareDelegation() {
	if !c.delegationMayDiffer() {
		return
	}
	for _, pair := range c.agents {
		if !pair.onBothSides() || pair.now.Internal() || c.callsChanged(pair) {
			continue
		}
		was, now := c.asLoaded(pair)
		if bypass, opened := c.delegatedOnlyIn(now, was); opened {
			c.Changes = append(c.Changes, c.routeChange(pair, bypass, bypass.Rule.Effect, policy.Allow))
		}
		if bypass, closed := c.delegatedOnlyIn(was, now); closed {
			c.Changes = append(c.Changes, c.routeChange(pair, bypass, policy.Allow, bypass.Rule.Effect))
		}
	}
}

// delegationMayDiffer is a quick test: false means that the rules alone tell who can do what for whom.
func (c *comparison) delegationMayDiffer() bool {
	newMode := func(pair agentPair) bool { return pair.onBothSides() && pair.was.Mode != pair.now.Mode }
	// Where a subagent needs a rule about calls to make any, even a deny gives it one.
	callRuleChanged := c.after.Generation.SubagentsNeedOwnRule && c.after.SubagentDepth > 1
	primariesNowCalled := c.after.Generation.CallsPrimaryAgents && !c.before.Generation.CallsPrimaryAgents
	return callRuleChanged || primariesNowCalled ||
		c.before.SubagentDepth != c.after.SubagentDepth ||
		!slices.Equal(c.before.PrimaryTools(), c.after.PrimaryTools()) ||
		slices.ContainsFunc(c.agents, newMode)
}

// callsChanged reports whether a widening already says that the agent may call more.
func (c *comparison) callsChanged(pair agentPair) bool {
	return slices.ContainsFunc(c.Changes, func(change Change) bool {
		return change.Now == pair.now && change.Widens() && change.Request.Action == c.terms().Subagent
	})
}

// agentIn is an agent on one side.
type agentIn struct {
	setup *opencode.Setup
	agent *opencode.Agent
}

// asLoaded returns an agent of both sides with its own generation's rules, which a crossing has restated.
func (c *comparison) asLoaded(pair agentPair) (was, now agentIn) {
	was = agentIn{setup: c.before, agent: c.before.Agent(pair.was.ID)}
	now = agentIn{setup: c.after, agent: c.after.Agent(pair.now.ID)}
	return was, now
}

func (a agentIn) effectOf(typed policy.Request) policy.Effect {
	return a.setup.EffectOf(a.agent, inTermsOf(a.setup.Generation, typed))
}

// delegatedOnlyIn returns a restriction of both sides with a route, through some
// agent, that only this side has. One that the user wrote is preferred.
func (c *comparison) delegatedOnlyIn(this, other agentIn) (routes.Bypass, bool) {
	var best routes.Bypass
	for _, bypass := range c.finder.In(this.setup).Bypasses(this.agent) {
		if other.effectOf(bypass.Request) == policy.Allow {
			continue
		}
		theirs := c.finder.In(other.setup).Around(other.agent, inTermsOf(other.setup.Generation, bypass.Request))
		bypass.Routes = slices.DeleteFunc(slices.Clone(bypass.Routes), func(route routes.Route) bool {
			// It is not new if the job could be done in that way before, by whatever agent.
			sameWay := func(old routes.Route) bool { return old.Then == route.Then || old.Kind == route.Then }
			return route.Kind != routes.Subagent || slices.ContainsFunc(theirs, sameWay)
		})
		if len(bypass.Routes) > 0 && (best.Rule == nil || saysMore(bypass, best)) {
			best = bypass
		}
	}
	return best, best.Rule != nil
}

// saysMore prefers a subagent that simply does the job, and then a restriction that the user wrote.
func saysMore(a, b routes.Bypass) bool {
	aIsDirect := a.Routes[0].Then == routes.Direct
	if aIsDirect != (b.Routes[0].Then == routes.Direct) {
		return aIsDirect
	}
	return a.Rule.Form != opencode.BuiltIn && b.Rule.Form == opencode.BuiltIn
}

func (c *comparison) routeChange(pair agentPair, bypass routes.Bypass, before, after policy.Effect) Change {
	route := &bypass.Routes[0]
	return Change{
		Was:     pair.was,
		Now:     pair.now,
		Request: inTermsOf(c.terms(), bypass.Request),
		Before:  before,
		After:   after,
		Route:   route,
		Blame:   c.blameDelegation(route),
	}
}

// blameDelegation points at an agent on the route whose mode has changed, else at the setting that has.
func (c *comparison) blameDelegation(route *routes.Route) Blame {
	for _, step := range slices.Backward(route.Steps) {
		was := c.before.Agent(step.Agent)
		now := c.after.Agent(step.Agent)
		if was != nil && now != nil && was.Mode != now.Mode {
			return Blame{Cause: CauseMode, At: cmp.Or(now.ModeAt, now.At, was.ModeAt, c.anyPlace()), Agent: now}
		}
	}
	settings := [][]string{{"experimental", "subagent_depth"}, {"subagent_depth"}, {"experimental", "primary_tools"}}
	for _, keys := range settings {
		if at := editedSetting(c.before.LastSetting(keys...), c.after.LastSetting(keys...)); at.File != nil {
			return Blame{Cause: CauseDelegation, At: at}
		}
	}
	return Blame{Cause: CauseDelegation, At: c.anyPlace()}
}
