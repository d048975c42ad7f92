package fixes

import (
	"slices"
	"sort"
	"sync"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/source"
)

// A trial loads the setups again, so work is counted in the values that they hold.
const (
	vetBudget    = 100_000
	repairBudget = 2_000_000
	// leastCost stands for all that a trial costs beside those.
	leastCost   = 500
	leastTrials = 8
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

// Vet takes from findings each fix that the guard would refuse. Past its budget
// it offers none that needs a trial, though Repair still tries those.
func (d *Draft) Vet(findings []*finding.Finding) {
	trials := vetBudget / d.trialCost()
	d.keep(findings, func(fix *finding.Fix) bool {
		if !fix.Unsure {
			return true
		}
		if trials--; trials < 0 {
			return false
		}
		_, err := d.Apply(fix)
		return err == nil
	})
}

// keep leaves each finding the first of its fixes that is admitted and passes a test.
func (d *Draft) keep(findings []*finding.Finding, passes func(*finding.Fix) bool) {
	g := sync.OnceValue(func() *guard { return newGuard(d.Setups) })
	for _, f := range findings {
		for f.Fix != nil && (g().admit(f.Fix) != nil || !passes(f.Fix)) {
			f.Fix = f.Fix.Fallback
		}
	}
}

// Repair is the outcome of fixing all that can be fixed, in memory.
type Repair struct {
	*Draft
	// Fixed are the findings whose fix was made, and Left those of the final text.
	Fixed, Left []*finding.Finding
	trials      int
}

// Repair makes fixes and looks again, until nothing changes.
func (d *Draft) Repair(analyse func([]*opencode.Setup) []*finding.Finding, unsafe bool) Repair {
	r := Repair{Draft: d, trials: max(repairBudget/d.trialCost(), leastTrials)}
	for {
		r.Left = analyse(r.Setups)
		r.keep(r.Left, func(*finding.Fix) bool { return true })
		if !r.step(unsafe) {
			r.Vet(r.Left)
			return r
		}
	}
}

// step makes as many fixes of one ground as it can at once.
func (r *Repair) step(unsafe bool) bool {
	for _, ground := range []finding.Ground{finding.Owned, finding.Neutral, finding.Narrows} {
		// A refused fix may have kept others out of its batch.
		for r.trials > 0 {
			batch := compatible(r.Left, func(fix *finding.Fix) bool { return fix.Ground == ground && (fix.Safe || unsafe) })
			if len(batch) == 0 {
				break
			}
			if next, passed := r.passing(nil, nil, batch); next != nil {
				r.Draft, r.Fixed = next, append(r.Fixed, passed...)
				return true
			}
		}
	}
	return false
}

// passing adds to the passed findings those of the batch whose fixes the guard
// accepts along with theirs. It halves the batch to find any that it refuses.
func (r *Repair) passing(draft *Draft, passed, batch []*finding.Finding) (*Draft, []*finding.Finding) {
	if r.trials--; r.trials < 0 {
		return draft, passed
	}
	all := slices.Concat(passed, batch)
	fixes := make([]*finding.Fix, len(all))
	for i, f := range all {
		fixes[i] = f.Fix
	}
	if next, err := r.Apply(fixes...); err == nil {
		return next, all
	}
	if len(batch) == 1 {
		batch[0].Fix = batch[0].Fix.Fallback
		return draft, passed
	}
	draft, passed = r.passing(draft, passed, batch[:len(batch)/2])
	return r.passing(draft, passed, batch[len(batch)/2:])
}

// compatible picks wanted fixes that can be made together.
func compatible(findings []*finding.Finding, wanted func(*finding.Fix) bool) []*finding.Finding {
	var batch []*finding.Finding
	taken := map[string][]source.Edit{}
	for _, f := range findings {
		if f.Fix == nil || !wanted(f.Fix) || slices.ContainsFunc(f.Fix.Edits, func(edit source.Edit) bool {
			others := taken[edit.File.Real]
			at := placeOf(others, edit)
			return slices.ContainsFunc(others[max(at-2, 0):min(at+2, len(others))], func(other source.Edit) bool { return clash(edit, other) })
		}) {
			continue
		}
		batch = append(batch, f)
		for _, edit := range f.Fix.Edits {
			taken[edit.File.Real] = slices.Insert(taken[edit.File.Real], placeOf(taken[edit.File.Real], edit), edit)
		}
	}
	return batch
}

// placeOf returns where an edit belongs among sorted ones that do not overlap.
func placeOf(sorted []source.Edit, edit source.Edit) int {
	return sort.Search(len(sorted), func(i int) bool { return sorted[i].Start > edit.Start })
}

// clash reports whether two edits overlap, or both supply or need the same comma.
func clash(a, b source.Edit) bool {
	touch := a.Start <= b.End && b.Start <= a.End
	return a.Start < b.End && b.Start < a.End || touch && (a.New == "," || b.New == "," || (a.Start == a.End) != (b.Start == b.End))
}
