package migrate

import (
	"cmp"
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

const (
	// mostRounds bounds the search. Each round adds the exceptions to what the last one added.
	mostRounds = 24
	// mostPruned is the number of patches up to which each is tested for being needed.
	mostPruned = 24
)

// patch is a rule of the target, or part of one, that is said again at the end of a list.
type patch struct {
	// place is the rule's index in the target. Patches keep that order.
	place int
	rule  *opencode.Rule
}

// patcher looks for the rules that make a V2 list decide like a target.
type patcher struct {
	*carrier
	target, current []*opencode.Rule
	// leaves says which differences are not to be mended here.
	leaves func(change) bool
}

// missing returns the rules to append. For each request that differs, it says
// again the target's rule that decides it. That may override what the target
// has later, so it goes on until nothing differs.
func (c *carrier) missing(target, current []*opencode.Rule, leaves func(change) bool) []*opencode.Rule {
	p := &patcher{carrier: c, target: target, current: current, leaves: leaves}
	var patches []patch
	for range mostRounds {
		more := p.patchesFor(p.faults(patches), patches)
		if len(more) == 0 {
			break
		}
		patches = append(patches, more...)
		slices.SortStableFunc(patches, func(a, b patch) int { return cmp.Compare(a.place, b.place) })
	}
	var rules []*opencode.Rule
	for _, added := range p.pruned(patches) {
		rules = append(rules, added.rule)
	}
	return rules
}

// faults returns the differences that are left with some patches, and that a patch should mend.
func (p *patcher) faults(patches []patch) []change {
	patched := slices.Clone(p.current)
	for _, added := range patches {
		written := *added.rule
		written.Form = opencode.Listed
		patched = append(patched, &written)
	}
	// What is left undecided here fails the proof later.
	changes, _ := p.changes(p.target, patched, nil)
	return slices.DeleteFunc(changes, func(found change) bool {
		isPatch := found.After.Index >= len(p.current)
		return p.leaves(found) || !found.Widens() && !isPatch && p.staysStricter(found)
	})
}

// staysStricter reports whether a restriction that V1 did not apply is better
// kept than undone with an allow.
func (p *patcher) staysStricter(found change) bool {
	if !isWritten(found.now) {
		return false
	}
	inUnreadFile := found.now.Form != opencode.Listed && found.now.Layer.IsConfig()
	isPathSeenOtherwise := p.StartsElsewhere() && opencode.IsFileAction(found.Action) && found.now.Resource != "*"
	return inUnreadFile || isPathSeenOtherwise
}

func (p *patcher) patchesFor(faults []change, known []patch) []patch {
	type identity struct {
		place int
		key   policy.Key
	}
	seen := map[identity]bool{}
	for _, added := range known {
		seen[identity{place: added.place, key: added.rule.Key()}] = true
	}
	var patches []patch
	for _, fault := range faults {
		next := patch{place: fault.Before.Index, rule: p.narrowed(fault.old, fault.now)}
		id := identity{place: next.place, key: next.rule.Key()}
		if !seen[id] {
			seen[id] = true
			patches = append(patches, next)
		}
	}
	return patches
}

// pruned drops the patches that others have made needless.
func (p *patcher) pruned(patches []patch) []patch {
	if len(patches) < 2 || len(patches) > mostPruned {
		return patches
	}
	kept := patches
	for i := range slices.Backward(patches) {
		if without := slices.Delete(slices.Clone(kept), i, i+1); len(p.faults(without)) == 0 {
			kept = without
		}
	}
	return kept
}
