package outline

import (
	"slices"

	"ocvet/internal/source"
)

// Unite joins the members that share a name, at every depth, in the place of the
// first. Objects merge. The lists that are named follow each other, and of other
// values the last counts.
func (e *Entry) Unite(joinedLists ...string) {
	first := map[string]*Entry{}
	for _, child := range e.children {
		switch earlier := first[child.Name]; {
		case child.removed || e.kind != source.Object:
		case earlier == nil:
			first[child.Name] = child
		default:
			earlier.absorb(child, slices.Contains(joinedLists, child.Name))
		}
	}
	for _, child := range e.children {
		child.Unite(joinedLists...)
	}
}

func (e *Entry) absorb(later *Entry, joinLists bool) {
	bothObjects := e.is(source.Object) && later.is(source.Object)
	bothLists := e.is(source.Array) && later.is(source.Array)
	remarks := Remarks{Above: later.comments()}
	if bothObjects || bothLists && joinLists {
		e.Append(Remark(remarks))
		e.Append(later.TakeItems()...)
	} else {
		e.Become(later)
		e.Above = append(e.Above, remarks.Above...)
	}
	*later = Entry{removed: true}
}
