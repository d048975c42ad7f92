package policy

import (
	"slices"
)

// symbol is one step of a request, spelt ACTION separator RESOURCE, or one
// token of a pattern. Values from zero up are characters.
type symbol = rune

const (
	separator symbol = -1 - iota
	// fresh is any character that no pattern names. Where the wanted patterns
	// all stand on wildcards it is the only character worth trying, because
	// any other can only match more of the unwanted ones.
	fresh
	anyOne
	anyRun
	accept
)

// token is a pattern position. In a joint scope, wildcards and the colon also
// match the separator.
type token struct {
	symbol symbol
	joint  bool
}

func (t token) takes(s symbol) bool {
	switch {
	case t.symbol == accept:
		return false
	case s == separator:
		return t.symbol == separator || t.joint && (t.symbol == anyOne || t.symbol == anyRun || t.symbol == ':')
	default:
		return t.symbol == s || t.symbol == anyOne || t.symbol == anyRun
	}
}

// automaton searches for a request that is in all wanted scopes and in no
// unwanted one. Each wanted scope is followed one position at a time; the
// unwanted ones are followed together, as a set of positions.
type automaton struct {
	tokens   []token
	wanted   [][]int32 // for each scope, where each of its forms starts
	unwanted []int32
}

func newAutomaton(wanted, unwanted []*Scope) *automaton {
	a := &automaton{}
	if !slices.ContainsFunc(wanted, func(s *Scope) bool { return !s.isJoint() }) {
		// Only a plain scope makes sure that there is exactly one separator.
		wanted = joined(wanted, []*Scope{Everything})
	}
	for _, scope := range wanted {
		a.wanted = append(a.wanted, a.add(scope))
	}
	for _, scope := range unwanted {
		for _, start := range a.add(scope) {
			a.unwanted = a.enter(a.unwanted, start)
		}
	}
	return a
}

// add appends the tokens of each form of the scope and returns their starts.
func (a *automaton) add(scope *Scope) []int32 {
	joint := scope.isJoint()
	actions := []string{""}
	if !joint {
		actions = scope.Action.forms()
	}
	var starts []int32
	for _, action := range actions {
		for _, resource := range scope.Resource.forms() {
			starts = append(starts, int32(len(a.tokens)))
			if !joint {
				a.addText(action, false)
				a.tokens = append(a.tokens, token{symbol: separator})
			}
			a.addText(resource, joint)
			a.tokens = append(a.tokens, token{symbol: accept})
		}
	}
	return starts
}

func (a *automaton) addText(text string, joint bool) {
	for i, r := range text {
		switch {
		case r == '*' && i > 0 && text[i-1] == '*':
			continue
		case r == '*':
			r = anyRun
		case r == '?':
			r = anyOne
		}
		a.tokens = append(a.tokens, token{symbol: r, joint: joint})
	}
}

// enter adds a position, and the one after a run, to an ascending set. Callers
// go upwards, so a position that is not past the end is there already.
func (a *automaton) enter(set []int32, position int32) []int32 {
	if len(set) == 0 || set[len(set)-1] < position {
		set = append(set, position)
	}
	if a.tokens[position].symbol == anyRun && set[len(set)-1] == position {
		set = append(set, position+1)
	}
	return set
}

func (a *automaton) advance(position int32) int32 {
	if a.tokens[position].symbol == anyRun {
		return position
	}
	return position + 1
}
