package policy

import (
	"slices"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// side is one access of a diff, and which of its entries the other has too.
type side struct {
	Access
	outcomes  []outcome
	keptRules []bool
	keptGates bool
	// ranks holds, for each rule, how many kept ones come before it.
	ranks []int
}

func (p *Prover) newSide(a Access, keptRules []bool, keptGates bool) *side {
	ranks := make([]int, len(keptRules)+1)
	for i, kept := range keptRules {
		ranks[i+1] = ranks[i]
		if kept {
			ranks[i+1]++
		}
	}
	return &side{Access: a, outcomes: a.outcomes(&p.run), keptRules: keptRules, keptGates: keptGates, ranks: ranks}
}

// kept reports whether both sides have the entry that made a decision.
func (s *side) kept(d Decision) bool {
	if d.Gate != NoGate {
		return s.keptGates
	}
	return d.Index != NoRule && s.keptRules[d.Index]
}

func sameList(a, b *List) bool { return slices.EqualFunc(a.Rules, b.Rules, sameRule) }

func sameRule(a, b Rule) bool { return a.Effect == b.Effect && a.Key() == b.Key() }

// align marks the rules of a subsequence that both lists have in common.
func (p *Prover) align(before, after []Rule) (keptBefore, keptAfter []bool) {
	for _, part := range diffmatchpatch.New().DiffMainRunes(p.asRunes(before), p.asRunes(after), false) {
		kept := part.Type == diffmatchpatch.DiffEqual
		for range part.Text {
			if part.Type != diffmatchpatch.DiffInsert {
				keptBefore = append(keptBefore, kept)
			}
			if part.Type != diffmatchpatch.DiffDelete {
				keptAfter = append(keptAfter, kept)
			}
		}
	}
	return keptBefore, keptAfter
}

// asRunes gives equal rules the same rune, so that a text diff can align them.
func (p *Prover) asRunes(rules []Rule) []rune {
	const effectsWithUnknown = 4
	runes := make([]rune, len(rules))
	for i, rule := range rules {
		runes[i] = surrogateShift + rune(effectsWithUnknown*p.number(rule.Scope)+slices.Index(Effects, rule.Effect))
	}
	return runes
}
