package access

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/session"
	"ocvet/internal/source"
)

// Change is a request whose effect differs for one agent.
type Change struct {
	Agent    string        `json:"agent"`
	Action   string        `json:"action"`
	Resource string        `json:"resource"`
	Before   policy.Effect `json:"before"`
	After    policy.Effect `json:"after"`
	Widens   bool          `json:"widens"`
	// Internal is set for an agent that only does OpenCode's chores. Every new
	// top-level rule reaches those, so their changes are no alarm.
	Internal bool `json:"internal"`
	Place
	// Cause says what is at that place, and Setup is the folder of the setup.
	Cause string      `json:"cause"`
	Setup string      `json:"setup"`
	At    source.Span `json:"-"`
	// Whole is set if the agent is new or gone.
	Whole bool `json:"-"`
}

// Doubt is something new that could have widened access, for all that can be seen.
type Doubt struct {
	Place
	Message string      `json:"message"`
	At      source.Span `json:"-"`
}

// Diff is what changed. Widenings come first.
type Diff struct {
	Host      *Host    `json:"host"`
	Changes   []Change `json:"changes"`
	Undecided []Doubt  `json:"undecided"`
}

// Widened reports whether access widened, or may have.
func (d *Diff) Widened() bool {
	return len(d.Undecided) > 0 || len(d.Changes) > 0 && d.Changes[0].Widens && !d.Changes[0].Internal
}

// Between finds what changed from one side to another.
func Between(opener session.Opener, old, current session.Side) (*Diff, error) {
	pairs, done, err := opener.Compare(old, current)
	defer done()
	if err != nil {
		return nil, err
	}
	return Compare(pairs), nil
}

// Compare finds what changed in each pair of setups.
func Compare(pairs []session.Pair) *Diff {
	d := &Diff{Changes: []Change{}, Undecided: []Doubt{}}
	provers, seen := [2]*policy.Prover{policy.NewProver(), policy.NewProver()}, map[string]bool{}
	for _, pair := range pairs {
		d.Host = new(HostOf(pair.After))
		c := &comparison{Pair: pair, diff: d, provers: provers, seen: seen}
		if pair.After.Fatal() == nil { // else no request is made at all
			c.compareAgents()
			c.compareRenamedSkills()
		}
		c.compareUnknowns()
	}
	slices.SortStableFunc(d.Changes, func(a, b Change) int { return cmp.Or(a.rank()-b.rank(), a.compare(b.Place)) })
	return d
}

// rank puts widenings before narrowings, and internal agents last.
func (c Change) rank() int {
	rank := 0
	if !c.Widens {
		rank++
	}
	if c.Internal {
		rank += 2
	}
	return rank
}

type comparison struct {
	session.Pair
	diff    *Diff
	provers [2]*policy.Prover
	seen    map[string]bool
}

// add records a change, unless a setup that this one is stacked on has it too.
func (c *comparison) add(agent string, request policy.Request, before, after policy.Effect, at source.Span, cause string) {
	change := Change{
		agent, request.Action, request.Resource, before, after, after.Weaker(before), isInternal(c.Before, agent) && isInternal(c.After, agent),
		PlaceOf(c.After, at), cause, c.After.Tree().FromHere(c.After.SearchPath.Dir), at, c.Before.Agent(agent) == nil || c.After.Agent(agent) == nil,
	}
	if key := strings.Join([]string{agent, request.Action, request.Resource, string(before), string(after), change.String()}, "\x00"); !c.seen[key] {
		c.seen[key], c.diff.Changes = true, append(c.diff.Changes, change)
	}
}

func isInternal(s *opencode.Setup, id string) bool {
	return s.Agent(id) != nil && s.Agent(id).Internal()
}

func (c *comparison) doubt(at source.Span, message string) {
	doubt := Doubt{PlaceOf(c.After, at), message, at}
	if key := doubt.String() + message; !c.seen[key] {
		c.seen[key], c.diff.Undecided = true, append(c.diff.Undecided, doubt)
	}
}

func (c *comparison) compareAgents() {
	agents := slices.Clone(c.After.Agents)
	for _, agent := range c.Before.Agents {
		if c.After.Agent(agent.ID) == nil {
			agents = append(agents, c.After.NoAgent(agent.ID))
		}
	}
	shared := map[[2]*policy.List]*accessDiff{} // agents with the same rules share one
	var jobs, distinct []*accessDiff
	for _, now := range agents {
		was := c.Before.AgentOrNone(now.ID)
		key := [2]*policy.List{was.Access.Rules, now.Access.Rules}
		if shared[key] == nil {
			shared[key] = &accessDiff{was: was, now: now}
			distinct = append(distinct, shared[key])
		}
		jobs = append(jobs, shared[key])
	}
	c.diffAll(distinct)
	for i, now := range agents {
		job, was := jobs[i], cmp.Or(c.Before.Agent(now.ID), jobs[i].was)
		if !job.decided {
			c.doubt(c.anyPlace(), "the patterns are too tangled to compare in full")
		}
		for _, change := range job.changes {
			old, current := c.Before.Decider(was, change.Before), c.After.Decider(now, change.After)
			at, cause := c.blame(was, now, old, current, change.ByRemoval)
			c.add(now.ID, opencode.Showable(change.Request, old, current), change.Before.Effect, change.After.Effect, at, cause)
		}
	}
}

// accessDiff is the comparison of one agent's access.
type accessDiff struct {
	was, now *opencode.Agent
	changes  []policy.Change
	decided  bool
}

// diffAll deals the jobs out to the provers. Their number is fixed, so that the
// same is decided on every machine.
func (c *comparison) diffAll(jobs []*accessDiff) {
	generation := c.After.Generation
	var all sync.WaitGroup
	for first, prover := range c.provers {
		all.Go(func() {
			options := policy.DiffOptions{Actions: generation.Actions, Ignore: generation.NeverAsked()}
			for i := first; i < len(jobs); i += len(c.provers) {
				job := jobs[i]
				options.Brief = job.was.Rules == nil || job.now.Rules == nil
				job.changes, job.decided = prover.Diff(job.was.Access, job.now.Access, options)
			}
		})
	}
	all.Wait()
}
