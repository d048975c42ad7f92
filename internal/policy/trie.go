package policy

import (
	"bytes"
	"iter"
	"strings"
)

// trie is a node of a radix tree, which keeps a value for each key.
type trie[Value any] struct {
	value Value
	// label is the part of the key between the parent and this node.
	label string
	// initials holds the first byte of each child's label.
	initials []byte
	children []*trie[Value]
}

// add returns the node of a key, and makes it if there is none.
func (t *trie[Value]) add(key string) *trie[Value] {
	for key != "" {
		at := bytes.IndexByte(t.initials, key[0])
		if at < 0 {
			return t.adopt(&trie[Value]{label: key})
		}
		child := t.children[at]
		shared := commonLength(child.label, key)
		if shared < len(child.label) {
			fork := &trie[Value]{label: key[:shared]}
			child.label = child.label[shared:]
			fork.adopt(child)
			t.children[at] = fork
		}
		t = t.children[at]
		key = key[shared:]
	}
	return t
}

func (t *trie[Value]) adopt(child *trie[Value]) *trie[Value] {
	t.initials = append(t.initials, child.label[0])
	t.children = append(t.children, child)
	return child
}

func commonLength(a, b string) int {
	length := 0
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}

// toward returns the child whose label starts with the same byte as the text, or nil.
func (t *trie[Value]) toward(text string) *trie[Value] {
	if text == "" {
		return nil
	}
	if at := bytes.IndexByte(t.initials, text[0]); at >= 0 {
		return t.children[at]
	}
	return nil
}

// along yields each node whose key starts the text, this one first, with the length of that key.
func (t *trie[Value]) along(text string) iter.Seq2[*trie[Value], int] {
	return func(yield func(*trie[Value], int) bool) {
		length := 0
		for node := t; yield(node, length); length += len(node.label) {
			node = node.toward(text[length:])
			if node == nil || !strings.HasPrefix(text[length:], node.label) {
				return
			}
		}
	}
}
