package policy

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"
	"unicode"
)

// Answer is the result of a question that may be too hard.
type Answer uint8

// The answers.
const (
	No Answer = iota
	Yes
	Undecided
)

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
	return &Prover{meter{runBudget}, map[string]searched{}, map[*Scope]int{}, map[Key]int{}, map[string]*Scope{}}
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
	if decision := a.decide(r.normalized(), &p.run); !p.run.exhausted() {
		return decision
	}
	return Decision{Unknown, NoGate, NoRule}
}

// Contains is Scope.Contains within the budget. Past it, the answer is no.
func (p *Prover) Contains(s *Scope, r Request) bool {
	return p.run.spend(s.Resource.matchCost(r.Resource)) && s.Contains(r)
}

// Find reports whether the region holds a request, and returns a readable one.
func (p *Prover) Find(region Region) (Request, Answer) {
	// One hard question must not use up what the others need.
	allowance := min(questionBudget, p.run.left)
	question := &meter{allowance}
	defer func() { p.run.spend(allowance - question.left) }()

	request, answer := p.find(region, question)
	if question.exhausted() {
		return Request{}, Undecided
	}
	return request, answer
}

// Covers reports whether every request of inner is in outer.
func (p *Prover) Covers(outer, inner *Scope) Answer {
	if p.run.spend(2*outer.Resource.matchCost(inner.Resource.text)) && outer.plainlyCovers(inner) {
		return Yes
	}
	if sample := inner.Sample(); inner.Action != nil && !p.run.exhausted() && !outer.Contains(sample) {
		return No
	}
	switch _, answer := p.Find(Within(inner).And(Outside(outer))); answer {
	case Yes:
		return No
	case No:
		return Yes
	default:
		return Undecided
	}
}

// find starts from no exclusions and adds only those that a candidate runs
// into, which keeps the automaton small however long the lists are. The
// ordinary matcher has the last word on every witness.
func (p *Prover) find(region Region, m *meter) (Request, Answer) {
	var unwanted []*Scope
	holds := func(r Request) bool {
		r = r.normalized()
		for _, scope := range region.in {
			if !m.spend(scope.Resource.matchCost(r.Resource)) || !scope.contains(r) {
				return false
			}
		}
		for _, e := range region.out {
			if i := e.list.last(r, e.after, m); i != NoRule {
				if scope := e.list.Rules[i].Scope; !slices.Contains(unwanted, scope) {
					unwanted = append(unwanted, scope)
				}
				return false
			}
		}
		return true
	}
	for _, scope := range region.in {
		if sample := region.sample(scope); m.spend(searchCost) && holds(sample) {
			return sample, Yes
		}
	}
	for m.spend(searchCost) {
		known := len(unwanted)
		result := p.search(region.in, unwanted, m)
		if result.answer != Yes {
			return Request{}, result.answer
		}
		for _, candidate := range result.candidates {
			if holds(candidate) {
				return candidate, Yes
			}
		}
		if len(unwanted) == known {
			break
		}
	}
	return Request{}, Undecided
}

// number returns a small number, the same for all scopes with one key.
func (p *Prover) number(s *Scope) int {
	n := p.numbers[s]
	if n == 0 {
		n = cmp.Or(p.byKey[s.Key()], len(p.byKey)+1)
		p.numbers[s], p.byKey[s.Key()] = n, n
	}
	return n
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
	result, done := p.searches[string(key)]
	if !done {
		a := newAutomaton(wanted, unwanted)
		m.spend(len(a.tokens))
		var symbols []symbol
		if symbols, result.answer = a.search(m); result.answer == Yes {
			result.candidates = spellings(symbols, unwanted)
		}
		p.searches[string(key)] = result
	}
	return result
}

// sample is the sample of one scope, with the action that another one names.
func (r Region) sample(scope *Scope) Request {
	sample := scope.Sample()
	for _, other := range r.in {
		if other.Action != nil && other.Action.IsLiteral() {
			sample.Action = other.Action.Sample()
		}
	}
	return sample
}

// spellings turns symbols into requests, the most readable first. The last one
// uses a character that no unwanted scope names, so it is sure to avoid them.
func spellings(symbols []symbol, unwanted []*Scope) []Request {
	plain := spell(symbols, filler)
	rounded := plain
	if rounded.Action == "" {
		rounded.Action = string(filler)
	}
	if rounded.Resource == "" || strings.ContainsAny(rounded.Resource[len(rounded.Resource)-1:], " /") {
		rounded.Resource += string(filler)
	}
	return slices.Compact([]Request{rounded, plain, spell(symbols, unnamed(unwanted))})
}

func spell(symbols []symbol, freshAs rune) Request {
	runes := slices.Clone(symbols)
	for i, s := range runes {
		if s == fresh {
			runes[i] = freshAs
		}
	}
	at := slices.Index(runes, separator)
	return Request{restore(string(runes[:at])), restore(string(runes[at+1:]))}
}

// unnamed returns a letter that none of the scopes spells out.
func unnamed(scopes []*Scope) rune {
	named := map[rune]bool{}
	for _, scope := range scopes {
		key := scope.Key()
		for _, r := range key.action + key.resource {
			named[r] = true
		}
	}
	for _, r := range "xyzqwkjvbfghmnpu" {
		if !named[r] {
			return r
		}
	}
	letter := 'A'
	for letter < surrogateShift && (named[letter] || !unicode.IsLetter(letter)) {
		letter++
	}
	return letter
}
