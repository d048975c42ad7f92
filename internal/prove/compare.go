package prove

import (
	"cmp"
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/prove/routes"
	"ocvet/internal/source"
)

// Comparison is what differs between two setups.
type Comparison struct {
	Changes []Change
	Doubts  []Doubt
}

// Change is a request whose effect differs for one agent.
type Change struct {
	// Was and Now are the agent on each side. One that does not exist is nil,
	// and counts as denied everything. For what policies let OpenCode itself use,
	// they are the setups' hosts, whose id is "".
	Was, Now      *opencode.Agent
	Request       policy.Request
	Before, After policy.Effect
	// OldRule and NewRule decide the request. Either is nil if nothing matches.
	OldRule, NewRule *opencode.Rule
	// Route is set if the rules still stop the request, and a route around them
	// has opened or closed. The side that has the route counts as allow.
	Route *routes.Route
	Blame
}

// AgentID names the agent by its new id, or by its old one if it is gone.
func (c Change) AgentID() string {
	if c.Now == nil {
		return c.Was.ID
	}
	return c.Now.ID
}

// Widens reports whether the change lets more through.
func (c Change) Widens() bool { return c.After.Weaker(c.Before) }

// WholeAgent reports whether the agent is new or gone.
func (c Change) WholeAgent() bool { return c.Was == nil || c.Now == nil }

// Internal reports whether the agent only does OpenCode's chores, on both sides.
func (c Change) Internal() bool {
	return c.Was != nil && c.Was.Internal() && c.Now != nil && c.Now.Internal()
}

// Comparer compares setups within one budget of work. It is not safe for
// concurrent use.
type Comparer struct {
	finder *routes.Finder
	powers map[*opencode.Agent][]routes.Ability
	// The number of workers is fixed, so that the same is decided on every machine.
	workers [2]*diffWorker
}

// NewComparer returns a comparer with the budget of a whole run.
func NewComparer() *Comparer {
	return &Comparer{
		finder:  routes.NewFinder(),
		powers:  map[*opencode.Agent][]routes.Ability{},
		workers: [2]*diffWorker{newDiffWorker(), newDiffWorker()},
	}
}

// comparison is one Comparison in the making.
type comparison struct {
	Comparison
	*Comparer
	before, after *opencode.Setup
	// crossing is nil if both sides have one generation.
	crossing *Crossing
	agents   []agentPair
	// written is filled by writtenNow.
	written map[ruleText]*opencode.Rule
}

// Compare finds what each agent may do in one setup and not in the other.
// If their generations differ, requests are in V2's terms.
func (c *Comparer) Compare(before, after *opencode.Setup) Comparison {
	run := &comparison{Comparer: c, before: before, after: after, crossing: crossingBetween(before, after)}
	run.agents = run.pairAgents()
	// If OpenCode does not start, no request is made at all.
	if after.Fatal() == nil {
		run.compareAgents()
		run.compareRenamedSkills()
		run.compareOutsideArguments()
		run.compareUsePolicies()
		run.compareDelegation()
		run.compareShellOffer()
		run.compareAutoAccept()
		run.compareStartingAgent()
		run.compareCommandAgents()
	}
	run.doubtStart()
	run.doubtGaps()
	run.dropUnread()
	run.doubtUnreadSkills()
	run.doubtTargets()
	run.doubtInstallInputs()
	run.doubtRemovals()
	run.doubtInstallSteps()
	run.doubtUnknownRules()
	run.doubtChangesBesideHidden()
	return run.Comparison
}

// agentPair is one agent on both sides. It is nil on a side that lacks it.
type agentPair struct{ was, now *opencode.Agent }

func (p agentPair) onBothSides() bool { return p.was != nil && p.now != nil }

func (c *comparison) pairAgents() []agentPair {
	if c.crossing != nil {
		return c.pairAgentsAcross()
	}
	var pairs []agentPair
	for _, now := range c.after.Agents {
		pairs = append(pairs, agentPair{was: c.before.Agent(now.ID), now: now})
	}
	for _, was := range c.before.Agents {
		if c.after.Agent(was.ID) == nil {
			pairs = append(pairs, agentPair{was: was})
		}
	}
	return pairs
}

func (c *comparison) compareAgents() {
	diffs := make([]*accessDiff, len(c.agents))
	var distinct []*accessDiff
	// Agents with the same rules share one diff.
	shared := map[[2]*policy.List]*accessDiff{}
	for i, pair := range c.agents {
		diff := c.newAccessDiff(pair)
		lists := [2]*policy.List{diff.before.Rules, diff.after.Rules}
		if shared[lists] == nil {
			shared[lists] = diff
			distinct = append(distinct, diff)
		}
		diffs[i] = shared[lists]
	}
	c.diffAll(distinct)
	count := 0
	for _, diff := range diffs {
		count += len(diff.changes)
	}
	c.Changes = slices.Grow(c.Changes, count)
	for i, pair := range c.agents {
		c.record(pair, diffs[i])
	}
}

func (c *comparison) record(pair agentPair, diff *accessDiff) {
	if !diff.decided {
		c.Doubts = append(c.Doubts, Doubt{Kind: DoubtTangled, At: c.anyPlace()})
	}
	for _, found := range diff.changes {
		change := c.changeOf(pair, found)
		change.Blame = c.blame(change, found.ByRemoval)
		c.Changes = append(c.Changes, change)
	}
}

func (c *comparison) changeOf(pair agentPair, found policy.Change) Change {
	return Change{
		Was:     pair.was,
		Now:     pair.now,
		Request: found.Request,
		Before:  found.Before.Effect,
		After:   found.After.Effect,
		OldRule: c.before.Decider(pair.was, found.Before),
		NewRule: c.after.Decider(pair.now, found.After),
	}
}

// compareUsePolicies compares which servers, providers and plugins OpenCode lets itself use.
func (c *comparison) compareUsePolicies() {
	host := agentPair{was: c.before.Host(), now: c.after.Host()}
	diff := &accessDiff{before: host.was.Access, after: host.now.Access}
	c.workers[0].run(diff)
	c.record(host, diff)
}

// anyPlace is where to point when no rule is responsible: at what shows a new generation, else at a file as a whole.
func (c *comparison) anyPlace() source.Span {
	evidence := c.after.Dialects.V2
	if c.after.Generation == opencode.V1 {
		evidence = c.after.Dialects.V1
	}
	if at := cmp.Or(c.after.At, evidence.At); c.crossing != nil && at.File != nil {
		return at
	}
	layers := slices.Concat(c.after.Layers, c.before.Layers)
	if len(layers) > 0 {
		withRules := slices.IndexFunc(layers, func(layer *opencode.Layer) bool { return len(layer.Rules) > 0 })
		return layers[max(withRules, 0)].Doc.File.Start()
	}
	return source.Span{}
}
