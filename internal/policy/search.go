package policy

import (
	"encoding/binary"
	"slices"
)

// state is a point in the search.
type state struct {
	wanted      []int32
	unwanted    []int32
	inResource  bool
	parent      *state
	reachedWith symbol
}

// frontier holds the states of a breadth-first search.
type frontier struct {
	*automaton
	meter *meter
	queue []*state
	// seen holds the unwanted positions of the queued states, by their wanted ones.
	seen map[string][][]int32
}

// search returns the symbols of a shortest request that the automaton accepts.
func (a *automaton) search(m *meter) ([]symbol, Answer) {
	f := &frontier{automaton: a, meter: m, seen: map[string][][]int32{}}
	for _, wanted := range combinations(a.wanted) {
		f.visit(&state{wanted: wanted, unwanted: a.unwanted})
	}
	for i := 0; i < len(f.queue) && !m.exhausted(); i++ {
		if a.accepts(f.queue[i]) {
			return f.queue[i].path(), Yes
		}
		if next := a.step(f.queue[i]); next != nil {
			f.visit(next)
		}
	}
	if m.exhausted() {
		return nil, Undecided
	}
	return nil, No
}

// visit queues a state, and those in which one of its wanted runs has ended.
func (f *frontier) visit(s *state) {
	var key []byte
	for _, position := range s.wanted {
		key = binary.AppendUvarint(key, uint64(position))
	}
	rivals := f.seen[string(key)]
	affordable := f.meter.spend(stateCost + len(s.unwanted) + len(rivals))
	// A state with fewer unwanted positions can get anywhere that this one can.
	if !affordable || slices.ContainsFunc(rivals, func(set []int32) bool { return isSubset(set, s.unwanted) }) {
		return
	}
	f.seen[string(key)] = append(rivals, s.unwanted)
	f.queue = append(f.queue, s)
	for i, position := range s.wanted {
		if f.tokens[position].symbol == anyRun {
			skipped := *s
			skipped.wanted = slices.Clone(s.wanted)
			skipped.wanted[i]++
			f.visit(&skipped)
		}
	}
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
	t := &state{
		wanted:      make([]int32, len(s.wanted)),
		unwanted:    make([]int32, 0, len(s.unwanted)+2),
		inResource:  s.inResource || next == separator,
		parent:      s,
		reachedWith: next,
	}
	for i, position := range s.wanted {
		t.wanted[i] = a.advance(position)
	}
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
