// Package outline holds a config or a frontmatter as entries that can be renamed,
// moved and replaced. Comments travel with their entry, and what is not touched
// is written back as it was.
package outline

import (
	"slices"

	"ocvet/internal/source"
)

// Entry is a member of an object, or an item of a list.
type Entry struct {
	// Name is the key. It is empty in a list.
	Name string
	// Node is the value as it was read. It is nil for a new entry.
	Node *source.Node
	// From is the text that the entry stands for, if there is any.
	From source.Span
	Remarks

	doc *source.Document
	// key is the key as it is written, unless it was renamed.
	key string
	// copied is the value as it is written, until it is opened or replaced.
	copied source.Span
	// literal is a new scalar, in JSON.
	literal string
	// kind is source.Object or source.Array once the entry has children.
	kind     source.Kind
	children []*Entry
	// footer is the comments after the last child.
	footer []string
	layout layout
	// removed is set if only the entry's comments are written.
	removed bool
}

// layout is how a container is spread over lines.
type layout struct {
	oneLine, padded, trailingComma bool
}

// Literal returns an entry with a value that is given in JSON.
func Literal(name, json string) *Entry { return &Entry{Name: name, literal: json} }

// Text returns an entry whose value is a string.
func Text(name, text string) *Entry { return Literal(name, source.Quote(text)) }

// Object returns an object with one member on each line.
func Object(name string, members ...*Entry) *Entry {
	return &Entry{Name: name, kind: source.Object, children: members}
}

// Row returns an object on one line, for a list.
func Row(members ...*Entry) *Entry {
	row := Object("", members...)
	row.layout = layout{oneLine: true, padded: true}
	return row
}

// List returns a list with one item on each line.
func List(name string, items ...*Entry) *Entry {
	return &Entry{Name: name, kind: source.Array, children: items}
}

// Remark returns an entry that is only comments.
func Remark(remarks Remarks) *Entry { return &Entry{Remarks: remarks, removed: true} }

// JSON returns a scalar in JSON, with any placeholder as it is written.
func JSON(scalar *source.Node) string {
	if scalar.YAML {
		return source.Quote(scalar.Text)
	}
	return scalar.Source()
}

// Children returns the members or items that are not removed.
func (e *Entry) Children() []*Entry {
	if e == nil {
		return nil
	}
	e.open()
	return slices.DeleteFunc(slices.Clone(e.children), func(child *Entry) bool { return child.removed })
}

// Get follows names down from an object. It returns nil for a member that is not there.
func (e *Entry) Get(names ...string) *Entry {
	if e == nil || len(names) == 0 {
		return e
	}
	// An entry that is only looked at keeps its text.
	if e.copied.File != nil && e.Node.Get(names[0]) == nil {
		return nil
	}
	e.open()
	for _, child := range e.children {
		if child.Name == names[0] && !child.removed {
			return child.Get(names[1:]...)
		}
	}
	return nil
}

// Append adds children at the end.
func (e *Entry) Append(children ...*Entry) {
	e.open()
	e.children = append(e.children, children...)
}

// Prepend adds children at the start.
func (e *Entry) Prepend(children ...*Entry) {
	e.open()
	e.children = slices.Concat(children, e.children)
}

// Ensure returns the member that has the name of the given one, which it adds if there is none.
func (e *Entry) Ensure(member *Entry) *Entry {
	if found := e.Get(member.Name); found != nil {
		return found
	}
	e.Append(member)
	return member
}

// Set gives a member a new value, or adds it: after the description, where
// people look for an agent's settings, or else first.
func (e *Entry) Set(member *Entry) {
	if found := e.Get(member.Name); found != nil {
		found.Become(member)
		return
	}
	e.open()
	at := slices.Index(e.children, e.Get("description")) + 1
	e.children = slices.Insert(e.children, at, member)
}

// Hoist moves members of a child object up, to stand right after that object.
func (e *Entry) Hoist(object *Entry, names ...string) {
	at := slices.Index(e.children, object) + 1
	for _, name := range slices.Backward(names) {
		if member := object.Get(name); member != nil {
			e.children = slices.Insert(e.children, at, new(*member))
			*member = Entry{removed: true}
		}
	}
}

// IsEmptied reports whether all the children that a container had are removed.
func (e *Entry) IsEmptied() bool { return len(e.children) > 0 && len(e.Children()) == 0 }

// Rename gives the entry a new key. With several names, it goes into new objects
// that take its place; Unite then joins them with their namesakes. A nil entry is left alone.
func (e *Entry) Rename(names ...string) {
	if e == nil {
		return
	}
	last := len(names) - 1
	if e.Name != names[last] {
		e.Name = names[last]
		e.key = ""
	}
	for _, name := range slices.Backward(names[:last]) {
		inner := *e
		*e = *Object(name, &inner)
		if len(inner.Above) > 0 && inner.Above[0] == "" {
			e.Above = []string{""}
		}
	}
}

// Become gives the entry the value of another. The comments in the old value
// stay, unless the caller has taken them.
func (e *Entry) Become(other *Entry) {
	e.release()
	e.Node = other.Node
	e.doc = other.doc
	e.copied = other.copied
	e.literal = other.literal
	e.kind = other.kind
	e.layout = other.layout
	e.children = other.children
	e.footer = other.footer
}

// Remove takes the entry out, and leaves its comments. A nil entry is left alone.
func (e *Entry) Remove() {
	if e != nil {
		e.release()
		e.removed = true
	}
}

// Retire turns the entry into a comment that starts with the reason.
func (e *Entry) Retire(reason string) {
	text := reason + " " + oneLine(e.Node)
	e.Remove()
	e.Above = append(e.Above, Comment(e.doc, text))
}

// Spill puts the members of an object where the object stood.
func (e *Entry) Spill(object *Entry) {
	object.open()
	members := slices.Concat([]*Entry{Remark(object.Remarks)}, object.children,
		[]*Entry{Remark(Remarks{Above: object.footer})})
	at := slices.Index(e.children, object)
	e.children = slices.Replace(e.children, at, at+1, members...)
}

// TakeItems returns all that a container holds, comments included, and leaves it empty.
func (e *Entry) TakeItems() []*Entry {
	if e == nil {
		return nil
	}
	e.open()
	items := append(slices.Clip(e.children), Remark(Remarks{Above: e.footer}))
	e.children = nil
	e.footer = nil
	return items
}

// release moves the comments inside the value to the entry itself.
func (e *Entry) release() {
	if e.copied.File != nil {
		for _, comment := range e.doc.CommentsIn(e.copied) {
			if comment.End == e.copied.End {
				e.After = comment.Source()
			} else {
				e.Above = append(e.Above, comment.Source())
			}
		}
	}
	for _, child := range e.children {
		child.release()
		e.Above = append(e.Above, child.comments()...)
	}
	e.Above = append(e.Above, e.footer...)
	e.copied = source.Span{}
	e.children = nil
	e.footer = nil
}

func (e *Entry) is(kind source.Kind) bool {
	return e.kind == kind || e.copied.File != nil && e.Node.Is(kind)
}
