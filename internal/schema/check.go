package schema

import (
	"cmp"
	"maps"
	"slices"

	"ocvet/internal/source"
	"ocvet/internal/spelling"
)

// context is what a value's problems take from the values that hold it.
type context struct {
	unit     *source.Node
	role     Role
	forgiven bool
}

func (c context) problem(kind Kind, n *source.Node, want Want, meant string) Problem {
	return Problem{Kind: kind, Node: n, Unit: c.unit, Role: c.role, Want: want, Meant: meant, Forgiven: c.forgiven}
}

// inside returns the context of an item in a container of the given shape.
func (c context) inside(container *Shape, item *source.Node) context {
	if container.loose {
		return context{unit: item, forgiven: c.forgiven}
	}
	return c
}

// check appends the problems of a value.
func check(out []Problem, n *source.Node, shape *Shape, in context) []Problem {
	if in.unit == n {
		in.role = cmp.Or(shape.role, in.role)
	}
	in.forgiven = in.forgiven || shape.forgiving
	switch {
	case shape.pick != nil:
		return check(out, n, shape.pick(n), in)
	case shape == Any:
		return out
	case shape.unused:
		return append(out, in.problem(UnusedKey, n, shape.want, shape.instead))
	case n.Unknown && (n.Kind != source.String || shape != Text):
		return append(out, in.problem(Unsure, n, shape.want, ""))
	case shape.alternatives != nil:
		return append(out, checkAlternatives(n, shape, in)...)
	case n.Kind != shape.kind:
		return append(out, in.problem(Invalid, n, shape.want, ""))
	case shape.test != nil && !shape.test(n.Text):
		return append(out, in.problem(Invalid, n, shape.want, spelling.Closest(n.Text, shape.want.Words)))
	case n.Kind == source.Object:
		return checkObject(out, n, shape, in)
	}
	for _, item := range n.Elements() {
		out = check(out, item, shape.items, in.inside(shape, item))
	}
	return out
}

func checkObject(out []Problem, n *source.Node, shape *Shape, in context) []Problem {
	for _, value := range n.Entries() {
		if meant, unknown := shape.unknownKey(value.Key); unknown {
			out = append(out, in.problem(UnknownKey, value, shape.unmetUnder(meant, value), meant))
		}
		if field := cmp.Or(shape.fields[value.Key.Text], shape.items); field != nil {
			out = check(out, value, field, in.inside(shape, value))
		}
	}
	for _, key := range shape.required {
		if n.Get(key) == nil && !n.Incomplete {
			return append(out, missingKey(n, shape, key, in))
		}
	}
	return out
}

// unknownKey reports whether a key is worth a problem, and which was probably meant.
func (s *Shape) unknownKey(key *source.Node) (meant string, unknown bool) {
	closed := s.items == nil
	takesExtras := s.items == Any && s.fields != nil
	if s.Has(key.Text) || key.Unknown || !closed && !takesExtras {
		return "", false
	}
	meant, hinted := s.hints[key.Text]
	if !hinted {
		meant = spelling.Closest(key.Text, slices.Sorted(maps.Keys(s.fields)))
	}
	// The nearest may be the other dialect's, which has no effect here and does have one there.
	if field := s.fields[meant]; field != nil && field.unused && s.Has(field.instead) {
		meant = field.instead
	}
	// Where any key is taken, only a near miss or another tool's key is worth a word.
	return meant, closed || hinted || meant != ""
}

// unmetUnder returns what a key wants in place of a single value that it would reject, or no Want.
func (s *Shape) unmetUnder(key string, value *source.Node) Want {
	if s.fields[key] == nil || len(value.Items) > 0 {
		return Want{}
	}
	for _, problem := range check(nil, value, s.fields[key], context{}) {
		if problem.Kind == Invalid && problem.Node == value {
			return Want{Name: problem.Want.Name}
		}
	}
	return Want{}
}

// missingKey points at the key that stands in for the missing one, if there is one.
func missingKey(object *source.Node, shape *Shape, key string, in context) Problem {
	for _, item := range object.Items {
		written := item.Key.Text
		isSlip := !shape.Has(written) && spelling.Closest(written, []string{key}) != ""
		if isSlip || shape.hints[written] == key {
			return in.problem(MissingKey, item, Want{Name: key}, key)
		}
	}
	return in.problem(MissingKey, object, Want{Name: key}, "")
}

// checkAlternatives returns the problems under the alternative that fits best.
// If none comes close, the problem is with the value as a whole.
func checkAlternatives(n *source.Node, shape *Shape, in context) []Problem {
	var best []Problem
	candidates := 0
	for _, alternative := range shape.alternatives {
		if alternative.alternatives == nil && alternative.kind != n.Kind {
			continue
		}
		candidates++
		problems := check(nil, n, alternative, in)
		if candidates == 1 || misfit(problems) < misfit(best) {
			best = problems
		}
	}
	if candidates == 1 && len(best) == 1 && shape.takesOnlyScalars() {
		best[0].Want.Name = shape.want.Name // "false" in quotes was hardly meant as the one word that is allowed
	}
	if candidates == 1 || candidates > 1 && (misfit(best) == 0 || n.Kind == source.Object) {
		return best
	}
	return []Problem{in.problem(Invalid, n, shape.want, "")}
}

func (s *Shape) takesOnlyScalars() bool {
	return !slices.ContainsFunc(s.alternatives, func(one *Shape) bool { return one.items != nil || one.fields != nil })
}

// misfit counts what is wrong with a value under an alternative.
func misfit(problems []Problem) int {
	weight := 0
	for _, p := range problems {
		if p.Rejects() {
			weight++
		}
	}
	return weight
}
