package prove

import (
	"sync"

	"ocvet/internal/lazy"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// accessDiff is the comparison of one agent's access.
type accessDiff struct {
	before, after policy.Access
	kind          diffKind
	changes       []policy.Change
	decided       bool
}

// diffKind is what the options of a diff depend on.
type diffKind struct {
	// generation is nil for the requests of OpenCode itself.
	generation *opencode.Generation
	// crossing is nil if both sides have that generation.
	crossing *Crossing
	// wholeAgent is set for an agent that is new or gone.
	wholeAgent bool
}

// mostOverridden is how many lifted restrictions are shown for one new rule.
const mostOverridden = 8

func (k diffKind) options() policy.DiffOptions {
	if k.generation == nil {
		return policy.DiffOptions{Actions: opencode.UseActions}
	}
	options := policy.DiffOptions{Actions: k.generation.Actions, Ignore: k.generation.NeverAsked(), Brief: k.wholeAgent}
	if k.crossing != nil {
		options.Actions = opencode.V2.Actions
		options.Ignore = k.crossing.Ignored()
	}
	if !k.wholeAgent {
		options.Overridden = mostOverridden
	}
	return options
}

func (c *comparison) newAccessDiff(pair agentPair) *accessDiff {
	return &accessDiff{
		before: accessOrNone(c.before, pair.was),
		after:  accessOrNone(c.after, pair.now),
		kind:   diffKind{generation: c.after.Generation, crossing: c.crossing, wholeAgent: !pair.onBothSides()},
	}
}

func accessOrNone(s *opencode.Setup, agent *opencode.Agent) policy.Access {
	if agent == nil {
		return s.NoAgent("").Access
	}
	return agent.Access
}

// diffWorker makes diffs within its own budget, and remembers them from setup to setup.
type diffWorker struct {
	prover  *policy.Prover
	differs map[diffKind]*policy.Differ
}

func newDiffWorker() *diffWorker {
	return &diffWorker{prover: policy.NewProver(), differs: map[diffKind]*policy.Differ{}}
}

func (w *diffWorker) differFor(kind diffKind) *policy.Differ {
	return lazy.Remember(w.differs, kind, func() *policy.Differ { return policy.NewDiffer(w.prover, kind.options()) })
}

func (w *diffWorker) run(diff *accessDiff) {
	diff.changes, diff.decided = w.differFor(diff.kind).Diff(diff.before, diff.after)
}

// diffAll deals the diffs out to the workers.
func (c *Comparer) diffAll(diffs []*accessDiff) {
	// A crossing is not safe for concurrent use, so its options are worked out first.
	for i, diff := range diffs {
		c.workers[i%len(c.workers)].differFor(diff.kind)
	}
	var running sync.WaitGroup
	for first, worker := range c.workers {
		running.Go(func() {
			for i := first; i < len(diffs); i += len(c.workers) {
				worker.run(diffs[i])
			}
		})
	}
	running.Wait()
}
