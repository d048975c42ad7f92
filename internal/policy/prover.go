package policy

import "ocvet/internal/lazy"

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
	return lazy.Remember(p.actions, action, func() *Scope { return NewScope(action, "*") })
}

// Exhausted reports whether the budget has run out, so that answers are missing.
func (p *Prover) Exhausted() bool { return p.run.exhausted() }

// Spend charges the budget for work done outside the prover, and reports whether any is left.
func (p *Prover) Spend(units int) bool { return p.run.spend(units) }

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
		p.number(scope) // for its share of the budget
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

// number returns a small number, the same for all scopes with one key. A new one adds to the budget.
func (p *Prover) number(s *Scope) int {
	return lazy.Remember(p.numbers, s, func() int {
		return lazy.Remember(p.byKey, s.Key(), func() int {
			p.run.add(scopeBudget)
			return len(p.byKey) + 1
		})
	})
}
