package schema

import (
	"slices"

	"ocvet/internal/source"
)

// Kind says what is wrong with a value.
type Kind uint8

// The kinds of problem.
const (
	// Invalid is a value that does not fit.
	Invalid Kind = iota
	// MissingKey is an object that lacks a key, which is the name of its Want.
	MissingKey
	// UnknownKey is a key that the object does not have.
	UnknownKey
	// UnusedKey is known but has no effect.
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
	Want Want
	// Meant is the key or word that was probably intended, or "".
	Meant    string
	Forgiven bool
}

// Rejects reports whether the problem takes its unit out of the document.
func (p Problem) Rejects() bool { return p.Kind == Invalid || p.Kind == MissingKey }

// Report is the result of a check. The zero Report keeps everything.
type Report struct {
	Problems []Problem
	rejected map[*source.Node]bool
}

// Check compares a value with a shape. Of the problems in a unit that is
// rejected, it keeps those that reject it.
func Check(n *source.Node, shape *Shape) *Report {
	problems := check(nil, n, shape, context{unit: n, role: shape.role})
	rejected := map[*source.Node]bool{}
	for _, p := range problems {
		if p.Rejects() {
			rejected[p.Unit] = true
		}
	}
	problems = slices.DeleteFunc(problems, func(p Problem) bool { return !p.Rejects() && rejected[p.Unit] })
	return &Report{Problems: problems, rejected: rejected}
}

// Kept returns the node, or nil if it was rejected.
func (r *Report) Kept(n *source.Node) *source.Node {
	if r.rejected[n] {
		return nil
	}
	return n
}
