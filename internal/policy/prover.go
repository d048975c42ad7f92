package policy

import (
	"encoding/binary"
	"slices"
)

// Answer is the result of a question that may be too hard.
type Answer uint8

// The answers.
const (
	No Answer = iota
	Yes
	Undecided
)

func (a Answer) not() Answer {
	switch a {
	case Yes:
		return No
	case No:
		return Yes
	default:
		return Undecided
	}
}

// Prover answers questions about regions exactly, within one budget of work.
// It is not safe for concurrent use.
type Prover struct {
	run meter
	// searches holds finished ones. Agents share most of their rules, so they
	// ask the same questions.
	searches map[string]searched
	numbers  map[*Scope]int
	byKey    map[Key]int
	actions  map[string]*Scope
}

type searched struct {
	candidates []Request
	answer     Answer
}

// NewProver returns a prover with the budget of a whole run.
func NewProver() *Prover {
	return &Prover{
		run:      meter{left: runBudget},
		searches: map[string]searched{},
		numbers:  map[*Scope]int{},
		byKey:    map[Key]int{},
		actions:  map[string]*Scope{},
	}
}

// ActionScope returns all the requests of an action. The scope is compiled once.
func (p *Prover) ActionScope(action string) *Scope {
	if p.actions[action] == nil {
		p.actions[action] = NewScope(action, "*")
	}
	return p.actions[action]
}

// Exhausted reports whether the budget has run out, so that answers are missing.
func (p *Prover) Exhausted() bool { return p.run.exhausted() }

// Spend charges the budget for work done on n rules outside the prover, and
// reports whether any is left.
func (p *Prover) Spend(n int) bool { return p.run.spend(n) }

// Decide is Access.Decide within the budget. Past it, the effect is Unknown.
func (p *Prover) Decide(a Access, r Request) Decision {
	decision := a.decide(r.normalized(), &p.run)
	if p.run.exhausted() {
		return Decision{Effect: Unknown, Gate: NoGate, Index: NoRule}
	}
	return decision
}

// Contains is Scope.Contains within the budget. Past it, the answer is no.
func (p *Prover) Contains(s *Scope, r Request) bool {
	return s.contains(r.normalized(), &p.run)
}

// Find reports whether the region holds a request, and returns a readable one.
func (p *Prover) Find(region Region) (Request, Answer) {
	action, isNamed := region.namedAction()
	if isNamed {
		// A request that reads well is proof enough, and saves the search.
		if request, found := p.propose(action, region); found {
			return request, Yes
		}
	}
	witness, answer := p.FindAny(region)
	if answer == Yes && !isNamed {
		witness = p.readable(witness, region)
	}
	return witness, answer
}

// FindAny is Find for a caller that shows no witness.
func (p *Prover) FindAny(region Region) (Request, Answer) {
	for _, scope := range region.in {
		p.number(scope)
	}
	// One hard question must not use up what the others need.
	allowance := min(questionBudget, p.run.left)
	question := &meter{left: allowance}
	defer func() { p.run.spend(allowance - question.left) }()

	request, answer := p.find(region, question)
	if question.exhausted() {
		return Request{}, Undecided
	}
	return request, answer
}

// Covers reports whether every request of inner is in outer.
func (p *Prover) Covers(outer, inner *Scope) Answer {
	affordable := p.run.spend(2 * outer.Resource.matchCost(inner.Resource.text))
	if affordable && !outer.mayCover(inner) {
		return No
	}
	if affordable && outer.plainlyCovers(inner) {
		return Yes
	}
	_, escapes := p.FindAny(Within(inner).And(Outside(outer)))
	return escapes.not()
}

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

// number returns a small number, the same for all scopes with one key. A new one adds to the budget.
func (p *Prover) number(s *Scope) int {
	n := p.numbers[s]
	if n == 0 {
		n = p.numberOfKey(s.Key())
		p.numbers[s] = n
	}
	return n
}

func (p *Prover) numberOfKey(key Key) int {
	if p.byKey[key] == 0 {
		p.byKey[key] = len(p.byKey) + 1
		p.run.add(scopeBudget)
	}
	return p.byKey[key]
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
	if result, done := p.searches[string(key)]; done {
		return result
	}
	a := newAutomaton(wanted, unwanted)
	m.spend(len(a.tokens))
	symbols, answer := a.search(m)
	result := searched{answer: answer}
	if answer == Yes {
		result.candidates = spellings(symbols, unwanted)
	}
	p.searches[string(key)] = result
	return result
}
