package source

import (
	"encoding/json"
	"sort"
	"strings"
)

// Document is a parsed file. Root is nil if Err is set, and in a Markdown file
// with no frontmatter.
type Document struct {
	File     *File
	Root     *Node
	Err      *Error
	Comments []Span
	// Placeholders are the {env:} and {file:} references, and Actions the
	// template actions, that the text depends on.
	Placeholders []Placeholder
	Actions      []Span
	// Hidden marks settings that OpenCode does not take for frontmatter, and HiddenBy says why.
	Hidden   Span
	HiddenBy Obstacle
	// Repaired is set if OpenCode rewrites the frontmatter when it fails to parse.
	Repaired bool

	markdown bool
}

// LacksKeys reports whether the document holds a list or a single value.
func (d *Document) LacksKeys() bool {
	return d.Root != nil && d.Root.Kind != Object && d.Root.Kind != Null
}

// WithoutComments returns the text with blanks in place of its comments.
func (d *Document) WithoutComments() string {
	var blanks []Edit
	for _, comment := range d.Comments {
		blanks = append(blanks, Edit{Span: comment, New: strings.Repeat(" ", comment.End-comment.Start)})
	}
	if text, ok := Apply(d.File.Text, blanks); ok {
		return text
	}
	return d.File.Text
}

// CommentsIn returns the comments that lie within the span.
func (d *Document) CommentsIn(span Span) []Span {
	first := sort.Search(len(d.Comments), func(i int) bool { return d.Comments[i].Start >= span.Start })
	end := sort.Search(len(d.Comments), func(i int) bool { return d.Comments[i].End > span.End })
	return d.Comments[first:max(first, end)]
}

// Trailing returns the comments on the line where an item ends, between it and
// the next item.
func (d *Document) Trailing(item *Node) []Span {
	if len(d.Comments) == 0 {
		return nil
	}
	lineEnd := d.File.LineAt(item.End).End
	outer := item
	for outer.Parent != nil && outer == outer.Parent.Items[len(outer.Parent.Items)-1] {
		outer = outer.Parent
	}
	next := len(d.File.Text)
	if outer.Parent != nil {
		next = outer.nextStart()
	}
	comments := d.CommentsIn(Span{File: d.File, Start: item.End, End: next})
	return comments[:sort.Search(len(comments), func(i int) bool { return comments[i].Start >= lineEnd })]
}

// nextStart returns where the next item, or else the closing bracket, starts.
func (n *Node) nextStart() int {
	items := n.Parent.Items
	if i := sort.Search(len(items), func(i int) bool { return items[i].Start > n.Start }); i < len(items) {
		return items[i].Extent().Start
	}
	if n.Parent.Block {
		return len(n.File.Text)
	}
	return n.Parent.End - 1
}

// Quote writes a string that both JSON and YAML read back as the text.
func Quote(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(out.String(), "\n")
}

// unquote reads a JSON string, or just strips the quotes if it is not valid.
func unquote(literal string) string {
	var text string
	if strings.Contains(literal, `\`) && json.Unmarshal([]byte(literal), &text) == nil {
		return text
	}
	if len(literal) >= 2 && literal[0] == '"' && literal[len(literal)-1] == '"' {
		return literal[1 : len(literal)-1]
	}
	return literal
}
