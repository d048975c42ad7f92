package fixes

import (
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
)

// A trial loads the setups again, so work is counted in the values that they hold.
const (
	vetBudget    = 100_000
	repairBudget = 500_000
	// leastCost stands for all that a trial costs beside those.
	leastCost = 500
	// reservedTrials come on top of the budget, and are only for whole kinds of fix.
	reservedTrials = 10
)

func (d *Draft) trialCost() int {
	cost := leastCost
	for _, s := range d.Setups {
		cost += s.FactCount()
		for _, agent := range s.Agents {
			cost += len(agent.Rules) / 2
		}
	}
	return cost
}

// Repair is the outcome of fixing all that can be fixed, in memory.
type Repair struct {
	*Draft
	// Fixed are the findings whose fix was made, and Left those of the final text.
	Fixed, Left []*finding.Finding
	trials      int
	limits      map[string]*limitError
}

// Repair makes fixes and looks again, until nothing changes. It makes only the
// safe ones, unless it is told to make the unsafe ones too.
func (d *Draft) Repair(analyse func([]*opencode.Setup) []*finding.Finding, unsafe bool) Repair {
	r := Repair{Draft: d, trials: repairBudget/d.trialCost() + reservedTrials, limits: map[string]*limitError{}}
	for {
		r.Left = analyse(r.Setups)
		fixable := slices.DeleteFunc(slices.Clone(r.Left), func(f *finding.Finding) bool { return f.Fix == nil })
		madeAny := r.step(unsafe)
		if !madeAny {
			r.Vet(r.Left)
			r.explainLimits(fixable)
			return r
		}
	}
}

// explainLimits says why findings were left, where their fixes would make a file too large.
func (r *Repair) explainLimits(left []*finding.Finding) {
	for _, f := range left {
		if limit := r.limits[f.At.File.Real]; limit != nil {
			reason := "if all such fixes were made, " + limit.Error()
			f.Advice = strings.TrimPrefix(f.Advice+"; "+reason, "; ")
		}
	}
}

// step makes as many fixes with one promise as it can at once, and reports whether it made any.
func (r *Repair) step(unsafe bool) bool {
	g := newGuard(r.Draft)
	g.keepAdmitted(r.Left)
	for _, wanted := range []promise{sameAccess, lessAccess} {
		isWanted := func(fix *finding.Fix) bool { return promiseOf(fix) == wanted && (fix.Safe || unsafe) }
		// A refused fix may have kept others out of its batch.
		for r.trials > 0 {
			batch := compatible(r.Left, isWanted)
			if len(batch) == 0 {
				break
			}
			s := &sifter{guard: g, trials: &r.trials, limits: r.limits}
			s.sift(batch)
			if s.draft != nil {
				r.Draft = s.draft
				r.Fixed = append(r.Fixed, s.passed...)
				r.Left = nil
				return true
			}
		}
	}
	return false
}
