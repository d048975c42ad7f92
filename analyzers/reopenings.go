package analyzers

import (
	"iter"
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// This file finds the restrictions that later layers and agents overlap, for reopened-deny to judge.

// reopening is a restriction, and a later and weaker rule that overlaps it.
type reopening struct {
	restriction, opener *opencode.Rule
	// requests are those that the opener takes from the restriction. There may be none.
	requests func() policy.Region
}

// isReal reports whether some request is reopened, and no policy denies it anyway.
func (o reopening) isReal(p *Pass) bool {
	if p.matchesNoRealRequest(o.restriction) || p.matchesNoRealRequest(o.opener) {
		return false
	}
	witness, answer := p.prover.FindAny(o.requests())
	return answer == policy.Yes && !p.isGated(witness)
}

// result says what becomes of one of the requests.
func (o reopening) result(p *Pass) string {
	witness, _ := p.prover.Find(o.requests())
	return outcome(witness, o.opener.Effect, o.opener.Agent)
}

// overlapCost is the work of sorting out one pair of rules, in the units of the prover's budget.
const overlapCost = 20

// reopeningsAt yields, for each rule of the segment at the index, what it may
// reopen in those before. Where neither segment is fresh, an earlier setup has looked.
func reopeningsAt(p *Pass, chain []*segment, at int) iter.Seq[[]reopening] {
	var earlier []int
	for i, s := range chain[:at] {
		if p.holdsFresh(s) || p.holdsFresh(chain[at]) {
			earlier = append(earlier, i)
		}
	}
	return func(yield func([]reopening) bool) {
		for _, opener := range chain[at].rules {
			if earlier == nil || !opener.Plain() || opener.Effect == policy.Deny {
				continue
			}
			var opened []reopening
			for _, i := range earlier {
				opened = append(opened, reopenedBy(p, opener, chain[i:], at-i)...)
			}
			if !yield(opened) {
				return
			}
		}
	}
}

// reopenedBy returns the restrictions of the first segment that an opener, in the one at the index, may reopen.
func reopenedBy(p *Pass, opener *opencode.Rule, chain []*segment, at int) []reopening {
	if p.prover.Exhausted() {
		return nil
	}
	var opened []reopening
	for _, restriction := range chain[0].overlapping(opener.Scope) {
		if !restriction.Plain() || !opener.Effect.Weaker(restriction.Effect) || !p.prover.Spend(overlapCost) {
			continue
		}
		// On V1 a later file's key can stand before an earlier file's. That is for shadowed-rule.
		if restriction.Agent == opener.Agent && !p.precedes(restriction.Layer, opener.Layer) {
			continue
		}
		requests := func() policy.Region {
			wouldDecide := chain[0].decidedBy(restriction).And(unmatched(chain[1:at]))
			doesDecide := chain[at].decidedBy(opener).And(unmatched(chain[at+1:]))
			return wouldDecide.And(doesDecide).And(p.asked())
		}
		opened = append(opened, reopening{restriction: restriction, opener: opener, requests: requests})
	}
	return opened
}

// replacements returns what each V1 key reopens by taking the place of an earlier folder's.
func replacements(p *Pass) [][]reopening {
	var order []*opencode.Rule
	byOpener := map[*opencode.Rule][]reopening{}
	for _, r := range p.Overwritten {
		opener := weakerReplacement(p, r)
		if opener == nil || opener.Layer.Folder == r.Layer.Folder {
			continue
		}
		if byOpener[opener] == nil {
			order = append(order, opener)
		}
		requests := func() policy.Region {
			agent := p.agentOf(r.Agent)
			return policy.Within(r.Scope).And(agent.Access.Rules.DecidedBy(slices.Index(agent.Rules, opener)))
		}
		byOpener[opener] = append(byOpener[opener], reopening{restriction: r, opener: opener, requests: requests})
	}
	all := make([][]reopening, len(order))
	for i, opener := range order {
		all[i] = byOpener[opener]
	}
	return all
}
