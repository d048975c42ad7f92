package prove

import (
	"cmp"
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/source"
)

// compareStartingAgent records what a session may do from its start, if it now starts with another agent.
func (c *comparison) compareStartingAgent() {
	if c.defaultAgentUnseen() {
		c.Doubts = append(c.Doubts, Doubt{Kind: DoubtDefaultAgent, At: c.defaultAgentEdit()})
		return
	}
	pair := c.agentsNamed(startingID(c.before), startingID(c.after))
	if pair.onBothSides() {
		c.compareStandIn(pair, Blame{Cause: CauseStartingAgent, At: c.placeOfNewStart(pair)})
	}
}

// compareStandIn records what an agent may do that takes the place of another.
func (c *comparison) compareStandIn(pair agentPair, blame Blame) {
	if !pair.onBothSides() || slices.Contains(c.agents, pair) {
		return
	}
	diff := c.newAccessDiff(pair)
	c.workers[0].run(diff)
	if !diff.decided {
		c.Doubts = append(c.Doubts, Doubt{Kind: DoubtTangled, At: blame.At})
	}
	for _, found := range diff.changes {
		change := c.changeOf(pair, found)
		change.Blame = blame
		if !c.isForPlanning(change) {
			c.Changes = append(c.Changes, change)
		}
	}
}

// agentsNamed returns an agent of each side, as it is compared.
func (c *comparison) agentsNamed(was, now string) agentPair {
	var named agentPair
	for _, pair := range c.agents {
		if pair.was != nil && pair.was.ID == was {
			named.was = pair.was
		}
		if pair.now != nil && pair.now.ID == now {
			named.now = pair.now
		}
	}
	return named
}

// startingID names the first agent that a user can talk to: the default one, build, or any other.
func startingID(s *opencode.Setup) string {
	preferred := []*opencode.Agent{s.Declared(s.DefaultAgent.Str()), s.Agent("build")}
	for _, agent := range slices.Concat(preferred, s.Agents) {
		if agent != nil && agent.CanStart() {
			return agent.ID
		}
	}
	return ""
}

// isForPlanning picks out what OpenCode grants to plan alone, such as writing its
// plans. To start with plan must not count as a widening for that.
func (c *comparison) isForPlanning(change Change) bool {
	rule := change.NewRule
	if !change.Widens() || change.Now.ID != "plan" || rule == nil || rule.Form != opencode.BuiltIn {
		return false
	}
	isForAll := func(other *opencode.Rule) bool { return other.String() == rule.String() }
	return !slices.ContainsFunc(c.after.Ordinary().Rules, isForAll)
}

// defaultAgentUnseen reports whether default_agent has changed to or from a value or an agent that cannot be seen.
func (c *comparison) defaultAgentUnseen() bool {
	if c.defaultAgentEdit().File == nil {
		return false
	}
	return isUnseen(c.before.DefaultAgent) || isUnseen(c.after.DefaultAgent) ||
		slices.ContainsFunc(slices.Concat(c.before.Gaps(), c.after.Gaps()), hidesAgents)
}

func hidesAgents(gap opencode.Fact) bool {
	unread, isWhole := gap.(*opencode.Unread)
	return isWhole && unread.Kind != opencode.ConfigFile
}

func isUnseen(setting *source.Node) bool { return setting != nil && setting.Unknown }

// defaultAgentEdit returns where default_agent has changed, if it has.
func (c *comparison) defaultAgentEdit() source.Span {
	return editedValue(c.before.DefaultAgent, c.after.DefaultAgent)
}

// editedValue is editedSetting for a text.
func editedValue(was, now *source.Node) source.Span {
	// The file behind a {file:} can change while the setting does not.
	if now != nil && was.Str() != now.Str() {
		return now.Span
	}
	return editedSetting(was, now)
}

// placeOfNewStart points at default_agent, else at what keeps the old agent from starting.
func (c *comparison) placeOfNewStart(pair agentPair) source.Span {
	former := c.after.AgentOrNone(pair.was.ID)
	disabledAt := c.after.DisabledAt[former.ID]
	return cmp.Or(c.defaultAgentEdit(), disabledAt, former.ModeAt, former.At, pair.was.At, pair.now.At, c.anyPlace())
}
