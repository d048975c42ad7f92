package policy

import (
	"encoding/binary"
	"slices"

	"ocvet/internal/lazy"
)

// find starts from no exclusions and adds only those that a candidate runs
// into, which keeps the automaton small however long the lists are. The
// ordinary matcher has the last word on every witness.
func (p *Prover) find(region Region, m *meter) (Request, Answer) {
	t := trial{region: region, meter: m}
	for _, scope := range region.in {
		sample := region.sample(scope)
		if m.spend(searchCost) && t.try(sample) {
			return sample, Yes
		}
	}
	if region.isPlainlyEmpty(m) {
		return Request{}, No
	}
	for m.spend(searchCost) {
		known := len(t.unwanted)
		result := p.search(region.in, t.unwanted, m)
		if result.answer != Yes {
			return Request{}, result.answer
		}
		for _, candidate := range result.candidates {
			if t.try(candidate) {
				return candidate, Yes
			}
		}
		if len(t.unwanted) == known {
			break
		}
	}
	return Request{}, Undecided
}

// trial tests candidates for a region, and collects the exclusions that they run into.
type trial struct {
	region   Region
	meter    *meter
	unwanted []*Scope
}

// try reports whether the request is in the region.
func (t *trial) try(r Request) bool {
	r = r.normalized()
	for _, scope := range t.region.in {
		if !scope.contains(r, t.meter) {
			return false
		}
	}
	for _, e := range t.region.out {
		i := e.list.last(r, e.after, t.meter)
		if i == NoRule {
			continue
		}
		if scope := e.list.Rules[i].Scope; !slices.Contains(t.unwanted, scope) {
			t.unwanted = append(t.unwanted, scope)
		}
		return false
	}
	return true
}

// search looks for requests that are in all wanted scopes and in no unwanted one.
func (p *Prover) search(wanted, unwanted []*Scope, m *meter) searched {
	for _, outer := range unwanted {
		for _, inner := range wanted {
			if m.spend(outer.Resource.matchCost(inner.Resource.text)) && outer.plainlyCovers(inner) {
				return searched{answer: No}
			}
		}
	}
	key := binary.AppendUvarint(nil, uint64(len(wanted)))
	for _, scope := range slices.Concat(wanted, unwanted) {
		key = binary.AppendUvarint(key, uint64(p.number(scope)))
	}
	return lazy.Remember(p.searches, string(key), func() searched {
		a := newAutomaton(wanted, unwanted)
		m.spend(len(a.tokens))
		symbols, answer := a.search(m)
		if answer != Yes {
			return searched{answer: answer}
		}
		return searched{answer: Yes, candidates: spellings(symbols, unwanted)}
	})
}
