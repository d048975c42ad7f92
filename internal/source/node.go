package source

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Kind is the type of a value.
type Kind uint8

// The kinds. Opaque is a placeholder that stands where a value should.
const (
	Null Kind = iota
	Bool
	Number
	String
	Date
	Array
	Object
	Opaque
)

func (k Kind) String() string {
	return [...]string{
		Null: "null", Bool: "a boolean", Number: "a number", String: "text", Date: "a date",
		Array: "a list", Object: "an object", Opaque: "a placeholder",
	}[k]
}

// Node is a JSON or YAML value. Methods that read accept a nil node, which
// stands for a value that is absent.
type Node struct {
	Span
	// Text is a scalar's value. It may hold substituted text: show Written.
	Text string
	// Items are the elements of an array, or the values of an object with keys
	// written twice still there.
	Items  []*Node
	Key    *Node // set in an object
	Parent *Node
	Kind   Kind
	// Substituted is set on a scalar that is written with a placeholder.
	Substituted bool
	// Unknown is set if the value, or that it is there at all, depends on
	// something that cannot be seen.
	Unknown bool
	// Incomplete is set on a container with something unknown inside.
	Incomplete bool
	// Block is set on a YAML container in block style, YAML on all YAML nodes.
	Block, YAML bool
}

// Is reports whether the node is there and of the kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// IsTrue reports whether the node is the boolean true.
func (n *Node) IsTrue() bool { return n.Is(Bool) && n.Text == "true" }

// IsFalse reports whether the node is the boolean false.
func (n *Node) IsFalse() bool { return n.Is(Bool) && !n.IsTrue() }

// Float returns the value of a number node.
func (n *Node) Float() (value float64, ok bool) {
	if !n.Is(Number) {
		return 0, false
	}
	value, err := strconv.ParseFloat(n.Text, 64)
	return value, err == nil
}

// IsPlainText reports whether the node is a string that is written out, with no placeholder.
func (n *Node) IsPlainText() bool { return n.Is(String) && !n.Substituted }

// Str returns the value of a string node, or "".
func (n *Node) Str() string {
	if n.Is(String) {
		return n.Text
	}
	return ""
}

// Written returns a scalar's value with any placeholder as it is written.
func (n *Node) Written() string {
	switch {
	case n == nil:
		return ""
	case n.Substituted:
		return unquote(n.Source())
	default:
		return n.Text
	}
}

// Name returns the node's key as it is written, or "".
func (n *Node) Name() string {
	if n == nil {
		return ""
	}
	return n.Key.Written()
}

// Get follows keys down from an object. Of two equal keys the last counts.
func (n *Node) Get(keys ...string) *Node {
	if len(keys) == 0 {
		return n
	}
	if n.Is(Object) {
		for _, item := range slices.Backward(n.Items) {
			if item.Key.Text == keys[0] {
				return item.Get(keys[1:]...)
			}
		}
	}
	return nil
}

// Elements returns the items of an array, and nothing for other kinds.
func (n *Node) Elements() []*Node {
	if n.Is(Array) {
		return n.Items
	}
	return nil
}

// Entries returns the values of an object as JavaScript orders them: a key
// written twice has its first place and its last value, and integers lead.
func (n *Node) Entries() []*Node {
	if !n.Is(Object) {
		return nil
	}
	entries := make([]*Node, 0, len(n.Items))
	places := make(map[string]int)
	for _, item := range n.Items {
		if at, twice := places[item.Key.Text]; twice {
			entries[at] = item
			continue
		}
		places[item.Key.Text] = len(entries)
		entries = append(entries, item)
	}
	slices.SortStableFunc(entries, func(a, b *Node) int { return CompareKeys(a.Key.Text, b.Key.Text) })
	return entries
}

// CompareKeys puts object keys in JavaScript's order, in a stable sort.
func CompareKeys(a, b string) int { return cmp.Compare(keyRank(a), keyRank(b)) }

func keyRank(key string) uint64 {
	if key == "0" || key != "" && '1' <= key[0] && key[0] <= '9' {
		if index, err := strconv.ParseUint(key, 10, 32); err == nil {
			return index
		}
	}
	return math.MaxUint32
}

// Duplicates yields each value whose key stands earlier in the same object,
// with that earlier value, throughout the tree.
func (n *Node) Duplicates() iter.Seq2[*Node, *Node] {
	return func(yield func(earlier, later *Node) bool) {
		for object := range n.All() {
			if object.Kind != Object {
				continue
			}
			seen := make(map[string]*Node)
			for _, item := range object.Items {
				if item.Key.Unknown {
					continue
				}
				if earlier := seen[item.Key.Text]; earlier != nil && !yield(earlier, item) {
					return
				}
				seen[item.Key.Text] = item
			}
		}
	}
}

// All yields the node and everything below it, in written order.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	if n == nil {
		return true
	}
	return yield(n) && !slices.ContainsFunc(n.Items, func(item *Node) bool { return !item.walk(yield) })
}

// Equal reports whether two nodes hold the same known value, in the same order.
func (n *Node) Equal(other *Node) bool {
	sameItem := func(a, b *Node) bool { return a.Name() == b.Name() && a.Equal(b) }
	return n.Kind == other.Kind && n.Written() == other.Written() && slices.EqualFunc(n.Items, other.Items, sameItem)
}

// Extent is the span of the node with its key.
func (n *Node) Extent() Span {
	if n.Key == nil || n.Key.Start > n.Start {
		return n.Span
	}
	return Span{File: n.File, Start: n.Key.Start, End: n.End}
}

// Head is the node's key or, if it has none, the node.
func (n *Node) Head() Span {
	if n.Key != nil {
		return n.Key.Span
	}
	return n.Span
}

// Path names the node for people, as in agents.plan.permissions[2].
func (n *Node) Path() string {
	switch {
	case n.Parent == nil:
		return ""
	case n.Key == nil:
		return n.Parent.Path() + "[" + strconv.Itoa(n.index()) + "]"
	default:
		return strings.TrimPrefix(n.Parent.Path()+"."+n.Name(), ".")
	}
}

// Keys returns the keys that lead from the root to the node, as they are written.
func (n *Node) Keys() []string {
	if n == nil {
		return nil
	}
	if n.Key == nil {
		return n.Parent.Keys()
	}
	return append(n.Parent.Keys(), n.Name())
}

// IsTopLevel reports whether the node stands directly in the root.
func (n *Node) IsTopLevel() bool { return n.Parent != nil && n.Parent.Parent == nil }

func (n *Node) index() int { return slices.Index(n.Parent.Items, n) }
