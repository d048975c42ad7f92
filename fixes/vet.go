package fixes

import (
	"slices"

	"ocvet/internal/finding"
)

// Vet takes from findings each fix that the guard would refuse. Past its budget
// it offers none that needs a trial, though Repair still tries those.
func (d *Draft) Vet(findings []*finding.Finding) {
	if !slices.ContainsFunc(findings, func(f *finding.Finding) bool { return f.Fix != nil }) {
		return
	}
	g := newGuard(d)
	g.keepAdmitted(findings)
	passed := g.passTogether(findings)
	trials := vetBudget / d.trialCost()
	g.keep(findings, func(fix *finding.Fix) bool {
		if passed[fix] || !g.needsTrial(fix) {
			return true
		}
		if trials == 0 {
			return false
		}
		trials--
		_, err := g.apply([]*finding.Fix{fix})
		return err == nil
	})
}

// passTogether saves the trials of fixes that are likely to pass, by trying many at once.
func (g *guard) passTogether(findings []*finding.Finding) map[*finding.Fix]bool {
	// Fixes on neighbouring lines cannot be made together, so it takes a few rounds to try them all.
	const rounds = 3
	passed := map[*finding.Fix]bool{}
	isLikely := func(fix *finding.Fix) bool {
		return !passed[fix] && !fix.Unsure && g.needsTrial(fix) && promiseOf(fix) == lessAccess
	}
	for range rounds {
		batch := fixesOf(compatible(findings, isLikely))
		if len(batch) < 2 {
			break
		}
		if _, err := g.apply(batch); err != nil {
			break
		}
		for _, fix := range batch {
			passed[fix] = true
		}
	}
	return passed
}

// needsTrial reports whether the guard may refuse a fix that it has admitted.
func (g *guard) needsTrial(fix *finding.Fix) bool {
	file := fix.Edits[0].File
	layer := g.layers[file.Real]
	mergesByKey := layer != nil && layer.Generation().MergesByKey
	return fix.Unsure || fix.Ground == finding.Owned || file.Template || mergesByKey
}

// keepAdmitted leaves each finding the fixes that need to be tried at all, and lays their text out.
func (g *guard) keepAdmitted(findings []*finding.Finding) {
	for _, f := range findings {
		for fix := f.Fix; fix != nil; fix = fix.Fallback {
			g.layOut(fix)
		}
	}
	g.keep(findings, func(*finding.Fix) bool { return true })
}

// layOut keeps a fix from making a line too long, unless that would rewrite what no fix may touch.
func (g *guard) layOut(fix *finding.Fix) {
	if g.checkPlaces(fix.Edits) != nil {
		return
	}
	if spread := g.docs[fix.Edits[0].File.Real].Spread(fix.Edits); !slices.ContainsFunc(spread, g.isUntouchable) {
		fix.Edits = spread
	}
}

// keep leaves each finding the first of its fixes that is admitted and passes a test.
func (g *guard) keep(findings []*finding.Finding, passes func(*finding.Fix) bool) {
	for _, f := range findings {
		for f.Fix != nil && (g.admit(f.Fix) != nil || !passes(f.Fix)) {
			f.Fix = f.Fix.Fallback
		}
	}
}
