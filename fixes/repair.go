package fixes

import (
	"slices"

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
		if !r.step(unsafe) {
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

// sifter finds the fixes of a batch that the guard accepts together.
type sifter struct {
	guard  *guard
	trials *int
	passed []*finding.Finding
	// draft has the fixes of the passed findings. It is nil while there are none.
	draft *Draft
}

// sift tries a whole batch, then each kind of fix in it, and only then looks
// into the kinds that fail. Thousands of refusals thus keep no other kind from being made.
func (s *sifter) sift(batch []*finding.Finding) {
	if s.accepts(batch) {
		return
	}
	failed := byKind(batch)
	if len(failed) > 1 {
		failed = slices.DeleteFunc(failed, s.accepts)
	}
	for _, kind := range failed {
		s.halve(kind)
	}
}

// halve finds the refused fixes among some that failed together, and gives each
// its fallback. When few trials are left, all of them count as refused.
func (s *sifter) halve(failed []*finding.Finding) {
	if len(failed) == 1 || *s.trials <= reservedTrials {
		for _, f := range failed {
			f.Fix = f.Fix.Fallback
		}
		return
	}
	for half := range slices.Chunk(failed, (len(failed)+1)/2) {
		if !s.accepts(half) {
			s.halve(half)
		}
	}
}

// accepts tries findings along with those that have passed, and keeps them if they pass too.
func (s *sifter) accepts(batch []*finding.Finding) bool {
	if *s.trials == 0 {
		return false
	}
	*s.trials--
	all := slices.Concat(s.passed, batch)
	draft, err := s.guard.apply(fixesOf(all))
	if err == nil {
		s.draft = draft
		s.passed = all
	}
	return err == nil
}
