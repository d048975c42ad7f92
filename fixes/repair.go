package fixes

import (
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
}

// Repair makes fixes and looks again, until nothing changes. It makes only the
// safe ones, unless it is told to make the unsafe ones too.
func (d *Draft) Repair(analyse func([]*opencode.Setup) []*finding.Finding, unsafe bool) Repair {
	r := Repair{Draft: d, trials: repairBudget/d.trialCost() + reservedTrials}
	for {
		r.Left = analyse(r.Setups)
		madeAny := r.step(unsafe)
		if !madeAny {
			r.Vet(r.Left)
			return r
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
			s := &sifter{guard: g, trials: &r.trials}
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
