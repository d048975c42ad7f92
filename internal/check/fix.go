package check

import (
	"fmt"
	"maps"
	"slices"

	"ocvet/fixes"
	"ocvet/internal/access"
	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/session"
)

// repair is the fixing of some setups, in memory.
type repair struct {
	fixes.Repair
	// before is the analysis of the setups as they were, and after that of the fixed ones.
	before, after *Result
}

func (c *checker) repair(setups []*opencode.Setup) *repair {
	r := &repair{before: c.analyse(setups)}
	analyse := func(current []*opencode.Setup) []*finding.Finding {
		if slices.Equal(current, setups) {
			r.after = r.before
		} else {
			r.after = nil // frees the last analysis while the next is made
			r.after = c.analyse(current)
		}
		// Repairing takes refused fixes off the findings that it is given.
		return copies(r.after.Findings)
	}
	r.Repair = fixes.Start(setups...).Repair(analyse, c.options.Unsafe)
	return r
}

func copies(findings []*finding.Finding) []*finding.Finding {
	copied := make([]*finding.Finding, len(findings))
	for i, f := range findings {
		copied[i] = new(*f)
	}
	return copied
}

// PlanSafeFixes returns what --fix would change in a session that is already open. It writes nothing.
func PlanSafeFixes(s *session.Session) []fixes.Change {
	c := &checker{session: s}
	return c.repair(s.ToCheck()).Changes
}

// planFixes returns the findings as they are, with the fixes that could be made.
func (c *checker) planFixes(setups []*opencode.Setup) *Result {
	r := c.repair(setups)
	result := r.before
	fixes.Start(setups...).Vet(result.Findings)
	r.describeIn(result)
	return result
}

// fix writes the fixes, and returns the findings that are left.
func (c *checker) fix(setups []*opencode.Setup) (*Result, error) {
	var r *repair
	plan := func(current []*opencode.Setup) *fixes.Draft {
		r = c.repair(current)
		return r.Draft
	}
	receipt, err := fixes.NewWriter().Commit(fixes.Job{Setups: setups, Plan: plan})
	if err != nil {
		return nil, fmt.Errorf("nothing was fixed: %w", err)
	}
	result := r.after
	result.Findings = r.Left
	result.Backups = slices.Sorted(maps.Values(receipt.Backups))
	r.describeIn(result)
	return result, nil
}

// mostDescribed is the most fixes whose effect is spelt out. The guard proves them all the same.
const mostDescribed = 1000

// describeIn adds the fixes to a result, and what the unsafe ones change for agents.
func (r *repair) describeIn(result *Result) {
	result.Fixed = r.Fixed
	result.Changes = r.Changes
	isUnsafe := func(f *finding.Finding) bool { return !f.Fix.Safe }
	if len(r.Fixed) > mostDescribed || !slices.ContainsFunc(r.Fixed, isUnsafe) {
		return
	}
	pairs := make([]session.Pair, len(r.Setups))
	for i, after := range r.Setups {
		pairs[i] = session.Pair{Before: r.before.Setups[i], After: after}
	}
	result.Access = access.ChangesIn(pairs)
}
