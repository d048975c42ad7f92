package policy

import (
	"encoding/binary"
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
	if !slices.ContainsFunc(wanted, func(s *Scope) bool { return s.Action != nil }) {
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
	joint := scope.Action == nil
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
		a.tokens = append(a.tokens, token{r, joint})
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

// state is a point in the search.
type state struct {
	wanted      []int32
	unwanted    []int32
	inResource  bool
	parent      *state
	reachedWith symbol
}

// search returns the symbols of a shortest such request.
func (a *automaton) search(m *meter) ([]symbol, Answer) {
	var queue []*state
	seen := map[string]*[][]int32{}
	var key []byte
	var visit func(s *state)
	visit = func(s *state) {
		key = key[:0]
		for _, position := range s.wanted {
			key = binary.AppendUvarint(key, uint64(position))
		}
		rivals := seen[string(key)]
		if rivals == nil {
			rivals = new([][]int32)
			seen[string(key)] = rivals
		}
		// A state with fewer unwanted positions can get anywhere that this one can.
		if !m.spend(stateCost+len(s.unwanted)+len(*rivals)) || slices.ContainsFunc(*rivals, func(set []int32) bool { return isSubset(set, s.unwanted) }) {
			return
		}
		*rivals = append(*rivals, s.unwanted)
		queue = append(queue, s)
		for i, position := range s.wanted {
			if a.tokens[position].symbol == anyRun {
				skipped := *s
				skipped.wanted = slices.Clone(s.wanted)
				skipped.wanted[i]++
				visit(&skipped)
			}
		}
	}
	for _, wanted := range combinations(a.wanted) {
		visit(&state{wanted: wanted, unwanted: a.unwanted})
	}
	for i := 0; i < len(queue) && !m.exhausted(); i++ {
		if a.accepts(queue[i]) {
			return queue[i].path(), Yes
		}
		if next := a.step(queue[i]); next != nil {
			visit(next)
		}
	}
	if m.exhausted() {
		return nil, Undecided
	}
	return nil, No
}

// isSubset compares two ascending sets.
func isSubset(small, large []int32) bool {
	for _, position := range large {
		if len(small) == 0 || small[0] < position {
			break
		}
		if small[0] == position {
			small = small[1:]
		}
	}
	return len(small) == 0
}

func (a *automaton) accepts(s *state) bool {
	for _, position := range s.wanted {
		if a.tokens[position].symbol != accept {
			return false
		}
	}
	return !slices.ContainsFunc(s.unwanted, func(position int32) bool { return a.tokens[position].symbol == accept })
}

// step reads the one symbol that the wanted positions call for. It returns nil
// if they disagree, or if an unwanted scope now matches whatever follows.
func (a *automaton) step(s *state) *state {
	next := fresh
	for _, position := range s.wanted {
		if want := a.tokens[position].symbol; want == separator || want >= 0 && next == fresh {
			next = want
		}
	}
	for _, position := range s.wanted {
		if !a.tokens[position].takes(next) {
			return nil
		}
	}
	t := &state{wanted: make([]int32, len(s.wanted)), inResource: s.inResource || next == separator, parent: s, reachedWith: next}
	for i, position := range s.wanted {
		t.wanted[i] = a.advance(position)
	}
	t.unwanted = make([]int32, 0, len(s.unwanted)+2)
	for _, position := range s.unwanted {
		if !a.tokens[position].takes(next) {
			continue
		}
		position = a.advance(position)
		if t.inResource && a.tokens[position].symbol == anyRun && a.tokens[position+1].symbol == accept {
			return nil
		}
		t.unwanted = a.enter(t.unwanted, position)
	}
	return t
}

func (s *state) path() []symbol {
	var symbols []symbol
	for ; s.parent != nil; s = s.parent {
		symbols = append(symbols, s.reachedWith)
	}
	slices.Reverse(symbols)
	return symbols
}

// combinations returns every way to pick one of each group.
func combinations(groups [][]int32) [][]int32 {
	picks := [][]int32{nil}
	for _, group := range groups {
		var longer [][]int32
		for _, pick := range picks {
			for _, one := range group {
				longer = append(longer, append(slices.Clip(pick), one))
			}
		}
		picks = longer
	}
	return picks
}
