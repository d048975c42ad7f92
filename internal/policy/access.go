package policy

// Access is all that decides the requests of one agent: its rules, and gates.
// A gate is a list of policies. It denies a request if its last match does, and
// it never grants one.
type Access struct {
	Rules *List
	Gates []*List
	// Unmatched is the effect when no rule matches.
	Unmatched Effect
}

// NoGate is the Gate of a decision that a rule made.
const NoGate = -1

// Decision is an effect and what gave it: entry Index of gate Gate or, for
// NoGate, of the rules.
type Decision struct {
	Effect Effect
	Gate   int
	Index  int
}

// Decide answers one request.
func (a Access) Decide(r Request) Decision { return a.decide(r.normalized(), nil) }

func (a Access) decide(normalized Request, m *meter) Decision {
	for g, gate := range a.Gates {
		if i := gate.last(normalized, NoRule, m); i != NoRule && gate.Rules[i].Effect == Deny {
			return Decision{Deny, g, i}
		}
	}
	if i := a.Rules.last(normalized, NoRule, m); i != NoRule {
		return Decision{a.Rules.Rules[i].Effect, NoGate, i}
	}
	return Decision{a.Unmatched, NoGate, NoRule}
}

// Region is a set of requests: those in all of its scopes that none of its
// exclusions matches.
type Region struct {
	in  []*Scope
	out []exclusion
}

// exclusion stands for the rules of a list past an index.
type exclusion struct {
	list  *List
	after int
}

// Within returns the region of the requests that are in all the scopes.
func Within(scopes ...*Scope) Region { return Region{in: scopes} }

// Outside returns the region of the requests that are in none of the scopes.
func Outside(scopes ...*Scope) Region {
	rules := make([]Rule, len(scopes))
	for i, scope := range scopes {
		rules[i] = Rule{scope, Deny}
	}
	return NewList(rules).DecidedBy(NoRule)
}

// DecidedBy returns the requests for which rule i is the last match. For
// NoRule, they are those that no rule matches.
func (l *List) DecidedBy(i int) Region {
	region := Region{out: []exclusion{{l, i}}}
	if i != NoRule {
		region.in = []*Scope{l.Rules[i].Scope}
	}
	return region
}

// And returns the requests that are in both regions.
func (r Region) And(other Region) Region {
	return Region{joined(r.in, other.in), joined(r.out, other.out)}
}

func joined[T *Scope | exclusion](a, b []T) []T {
	if len(a) == 0 {
		return b
	}
	return append(a[:len(a):len(a)], b...)
}

// outcome is a region whose requests all get the same decision.
type outcome struct {
	Decision
	scope *Scope // of the deciding entry
	// passed are the requests that earlier gates let by, and list holds the entry.
	passed *Region
	list   *List
}

func (o outcome) region() Region { return o.passed.And(o.list.DecidedBy(o.Index)) }

// outcomes splits all requests by the decision that they get.
func (a Access) outcomes(m *meter) []outcome {
	all := make([]outcome, 0, len(a.Rules.Rules)+1)
	passing := []Region{{}} // together, the requests that the gates so far let by
	for g, gate := range a.Gates {
		if len(gate.Rules) == 0 {
			continue
		}
		var next []Region
		for i := NoRule; i < len(gate.Rules); i++ {
			for _, passed := range passing {
				if !m.spend(regionCost) {
					return nil
				}
				region := passed.And(gate.DecidedBy(i))
				if i == NoRule || gate.Rules[i].Effect == Allow {
					next = append(next, region)
				} else if gate.Rules[i].Effect == Deny {
					all = append(all, outcome{Decision{Deny, g, i}, gate.Rules[i].Scope, &passed, gate})
				}
			}
		}
		passing = next
	}
	for i := NoRule; i < len(a.Rules.Rules); i++ {
		rule := Rule{Everything, a.Unmatched}
		if i != NoRule {
			if rule = a.Rules.Rules[i]; rule.Effect == Unknown {
				continue
			}
		}
		for j := range passing {
			if !m.spend(regionCost) {
				return nil
			}
			all = append(all, outcome{Decision{rule.Effect, NoGate, i}, rule.Scope, &passing[j], a.Rules})
		}
	}
	return all
}
