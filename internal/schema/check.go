package schema

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"ocvet/internal/source"
	"ocvet/internal/spelling"
)

// Kind says what is wrong with a value.
type Kind uint8

// The kinds of problem. The first two reject their unit.
const (
	Invalid Kind = iota
	// MissingKey is an object that lacks the key named by Want.
	MissingKey
	UnknownKey
	// UnusedKey is known but has no effect; Want holds the advice.
	UnusedKey
	// Unsure is an unknown value where not every value would do.
	Unsure
)

// Problem is one value that does not fit.
type Problem struct {
	Kind Kind
	Node *source.Node
	// Unit is what goes down with the value, and Role is its role.
	Unit *source.Node
	Role Role
	Want string
	// Meant is the key or word that was probably intended, or "".
	Meant    string
	Forgiven bool
}

// Rejects reports whether the problem takes its unit out of the document.
func (p Problem) Rejects() bool { return p.Kind == Invalid || p.Kind == MissingKey }

// Report is the result of a check.
type Report struct {
	Problems []Problem
	rejected map[*source.Node]bool
}

// Check compares a value with a shape. Of the problems in a unit that is
// rejected, it keeps those that reject it.
func Check(n *source.Node, shape *Shape) *Report {
	r := &Report{Problems: check(nil, n, shape, Problem{Unit: n, Role: shape.role}), rejected: map[*source.Node]bool{}}
	for _, p := range r.Problems {
		if p.Rejects() {
			r.rejected[p.Unit] = true
		}
	}
	r.Problems = slices.DeleteFunc(r.Problems, func(p Problem) bool { return !p.Rejects() && r.rejected[p.Unit] })
	return r
}

// Kept returns the node, or nil if it was rejected.
func (r *Report) Kept(n *source.Node) *source.Node {
	if r.rejected[n] {
		return nil
	}
	return n
}

// AllKept returns those of the nodes that were not rejected.
func (r *Report) AllKept(nodes []*source.Node) []*source.Node {
	return slices.DeleteFunc(slices.Clone(nodes), func(n *source.Node) bool { return r.rejected[n] })
}

// check appends the problems of a value. in is the pattern for them: it holds
// the unit that the value is part of.
func check(out []Problem, n *source.Node, shape *Shape, in Problem) []Problem {
	for shape.pick != nil {
		shape = shape.pick(n)
	}
	if in.Unit == n && shape.role != 0 {
		in.Role = shape.role
	}
	in.Node, in.Forgiven = n, in.Forgiven || shape.forgiving
	problem := func(kind Kind, want, meant string) []Problem {
		in.Kind, in.Want, in.Meant = kind, want, meant
		return append(out, in)
	}
	switch {
	case shape.unused != "":
		return problem(UnusedKey, shape.unused, "")
	case shape.anything:
		return out
	case n.Unknown && (n.Kind != source.String || shape != Text):
		return problem(Unsure, shape.want, "")
	case shape.alternatives != nil:
		if best, ok := bestAlternative(n, shape, in); ok {
			return append(out, best...)
		}
		return problem(Invalid, shape.want, "")
	case n.Kind != shape.kind:
		return problem(Invalid, shape.want, "")
	case shape.test != nil && !shape.test(n.Text):
		return problem(Invalid, shape.want, spelling.Closest(n.Text, shape.words))
	case n.Kind == source.Array:
		for _, item := range n.Items {
			out = check(out, item, shape.items, shape.unitFor(item, in))
		}
	case n.Kind == source.Object:
		return checkObject(out, n, shape, in)
	}
	return out
}

func (s *Shape) unitFor(item *source.Node, in Problem) Problem {
	if s.loose {
		in.Unit, in.Role = item, 0
	}
	return in
}

func checkObject(out []Problem, n *source.Node, shape *Shape, in Problem) []Problem {
	for _, value := range n.Entries() {
		key := value.Key.Text
		field := shape.fields[key]
		if field == nil && !value.Key.Unknown && (shape.items == nil || shape.items == Any && shape.fields != nil) {
			meant := cmp.Or(shape.hints[key], spelling.Closest(key, slices.Sorted(maps.Keys(shape.fields))))
			// An open object takes any key, so only a near miss is worth a word.
			if shape.items == nil || meant != "" {
				unknown := in
				unknown.Kind, unknown.Node, unknown.Meant = UnknownKey, value, meant
				out = append(out, unknown)
			}
		}
		if field = cmp.Or(field, shape.items); field != nil {
			out = check(out, value, field, shape.unitFor(value, in))
		}
	}
	for _, key := range shape.required {
		if n.Get(key) == nil && !n.Incomplete {
			in.Kind, in.Want = MissingKey, key
			if at := slices.IndexFunc(n.Items, func(item *source.Node) bool {
				return shape.hints[item.Key.Text] == key || !shape.Has(item.Key.Text) && spelling.Closest(item.Key.Text, []string{key}) != ""
			}); at >= 0 {
				in.Node, in.Meant = n.Items[at], key
			}
			return append(out, in)
		}
	}
	return out
}

// bestAlternative returns the problems under the alternative that fits best.
// It reports false if none comes close enough to say more than the whole does.
func bestAlternative(n *source.Node, shape *Shape, in Problem) ([]Problem, bool) {
	var best []Problem
	fewest, candidates := -1, 0
	for _, alternative := range shape.alternatives {
		if alternative.alternatives == nil && alternative.kind != n.Kind {
			continue
		}
		candidates++
		problems, weight := check(nil, n, alternative, in), 0
		for _, p := range problems {
			if p.Rejects() {
				weight += 2
			}
			// A wrong "type" says more than any other field that it is another alternative.
			if p.Kind == Invalid && strings.EqualFold(p.Node.Name(), "type") {
				weight += 100
			}
		}
		if fewest < 0 || weight < fewest {
			best, fewest = problems, weight
		}
	}
	return best, fewest == 0 || candidates == 1 || candidates > 1 && n.Kind == source.Object
}
