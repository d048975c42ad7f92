package policy

import "slices"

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
		rules[i] = Rule{Scope: scope, Effect: Deny}
	}
	return NewList(rules).DecidedBy(NoRule)
}

// DecidedBy returns the requests for which rule i is the last match. For
// NoRule, they are those that no rule matches.
func (l *List) DecidedBy(i int) Region {
	region := Region{out: []exclusion{{list: l, after: i}}}
	if i != NoRule {
		region.in = []*Scope{l.Rules[i].Scope}
	}
	return region
}

// And returns the requests that are in both regions.
func (r Region) And(other Region) Region {
	return Region{in: joined(r.in, other.in), out: joined(r.out, other.out)}
}

// isPlainlyEmpty is a quick test: true means that an excluded rule covers one of the scopes.
func (r Region) isPlainlyEmpty(m *meter) bool {
	for _, scope := range r.in {
		if scope.isJoint() {
			continue
		}
		for _, e := range r.out {
			if i := e.list.last(scope.asRequest(), e.after, m); i != NoRule && e.list.Rules[i].plainlyCovers(scope) {
				return true
			}
		}
	}
	return false
}

// joined leaves both slices as they are, since regions share them.
func joined[T *Scope | exclusion](a, b []T) []T {
	if len(a) == 0 {
		return b
	}
	return append(slices.Clip(a), b...)
}
