package fixes

import (
	"slices"
	"sync"

	"ocvet/internal/finding"
	"ocvet/internal/host"
	"ocvet/internal/source"
)

const (
	// mostTrials bounds the fixes that are tried one by one before they are offered.
	mostTrials = 32
	mostRounds = 200
)

// Vet takes from findings each fix that the guard would refuse.
func (d *Draft) Vet(findings []*finding.Finding) {
	g := sync.OnceValue(func() *guard { return newGuard(d.Setups) })
	trials := 0
	passes := func(fix *finding.Fix) bool {
		if g().admit(fix) != nil {
			return false
		}
		if !fix.Unsure {
			return true
		}
		if trials++; trials > mostTrials {
			return false
		}
		_, err := d.Apply(fix)
		return err == nil
	}
	for _, f := range findings {
		for f.Fix != nil && !passes(f.Fix) {
			f.Fix = f.Fix.Fallback
		}
	}
}

// Repair is the outcome of fixing all that can be fixed, in memory.
type Repair struct {
	*Draft
	// Fixed are the findings whose fix was made, and Left those of the final text.
	Fixed, Left []*finding.Finding
}

// Repair makes fixes and looks again, until nothing changes.
func (d *Draft) Repair(analyse func([]*host.Setup) []*finding.Finding, unsafe bool) Repair {
	r := Repair{Draft: d}
	for round := 0; ; round++ {
		r.Left = analyse(r.Setups)
		r.Vet(r.Left)
		if round == mostRounds || !r.step(unsafe) {
			return r
		}
	}
}

// step makes as many fixes of one ground as it can at once.
func (r *Repair) step(unsafe bool) bool {
	for _, ground := range []finding.Ground{finding.Owned, finding.Neutral, finding.Narrows} {
		// A refused fix may have kept others out of its batch.
		for {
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
	all := slices.Concat(passed, batch)
	fixes := make([]*finding.Fix, len(all))
	for i, f := range all {
		fixes[i] = f.Fix
	}
	if next, err := r.Apply(fixes...); err == nil {
		return next, all
	}
	if len(batch) == 1 {
		batch[0].Fix = nil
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
			return slices.ContainsFunc(taken[edit.File.Real], func(other source.Edit) bool { return clash(edit, other) })
		}) {
			continue
		}
		batch = append(batch, f)
		for _, edit := range f.Fix.Edits {
			taken[edit.File.Real] = append(taken[edit.File.Real], edit)
		}
	}
	return batch
}

// clash reports whether two edits overlap, or both supply or need the same comma.
func clash(a, b source.Edit) bool {
	touch := a.Start <= b.End && b.Start <= a.End
	return a.Start < b.End && b.Start < a.End || touch && (a.New == "," || b.New == "," || (a.Start == a.End) != (b.Start == b.End))
}
