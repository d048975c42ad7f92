package source

import (
	"strings"
	"text/template/parse"
)

// reading is one guess at what a template becomes.
type reading struct {
	// otherwise takes the else of each block in place of its first branch.
	otherwise bool
	// skipLone reads an action that is alone on its line as nothing, not as a value.
	skipLone bool
}

var readings = []reading{{skipLone: true}, {}, {otherwise: true, skipLone: true}, {otherwise: true}}

// template is a chezmoi template, which is Go's text/template.
type template struct {
	base *text
	root *parse.ListNode
}

func parseTemplate(f *File, base *text) (*template, *Error) {
	tree := parse.New("")
	tree.Mode = parse.SkipFuncCheck
	if strings.Count(base.s, "{{")+strings.Count(base.s, "(") > MaxValues/25 {
		return nil, OverLimit(f.Start(), "the template has too many actions")
	}
	_, err := tree.Parse(base.s, "", "", map[string]*parse.Tree{})
	// A directive can change the delimiters.
	if err != nil || strings.Contains(base.s, "chezmoi:template:") {
		return nil, unknowable(f.Start(), "the template cannot be followed")
	}
	return &template{base: base, root: tree.Root}, nil
}

// renderer keeps a template's literal text and puts a hole for each action
// that prints.
type renderer struct {
	reading
	file         *File
	s            string
	done         int
	replacements []replacement
	doubts       doubts
	actions      []Span
	hasLone      bool
}

func (t *template) render(f *File, r reading) (*text, *renderer) {
	out := &renderer{reading: r, file: f, s: t.base.s}
	out.list(t.root, false)
	out.skipTo(len(out.s), "")
	return t.base.rewrite(out.replacements), out
}

func (r *renderer) skipTo(offset int, with string) {
	if offset > r.done {
		r.replacements = append(r.replacements, replacement{start: r.done, end: offset, with: with})
		r.done = offset
	}
}

func (r *renderer) list(list *parse.ListNode, conditional bool) {
	if list == nil {
		return
	}
	for _, node := range list.Nodes {
		switch node := node.(type) {
		case *parse.TextNode:
			r.skipTo(int(node.Pos), "")
			r.done += len(node.Text)
			if conditional {
				text := Span{File: r.file, Start: int(node.Pos), End: r.done}
				r.doubts.conditional = append(r.doubts.conditional, text)
			}
		case *parse.IfNode:
			r.branch(&node.BranchNode)
		case *parse.RangeNode:
			r.branch(&node.BranchNode)
		case *parse.WithNode:
			r.branch(&node.BranchNode)
		case *parse.ActionNode:
			if len(node.Pipe.Decl) == 0 {
				r.action(node)
			}
		case *parse.TemplateNode:
			r.action(node)
		}
	}
}

func (r *renderer) branch(node *parse.BranchNode) {
	span := r.delimited(node)
	r.actions = append(r.actions, span)
	r.doubts.conditional = append(r.doubts.conditional, span)
	if r.otherwise {
		r.list(node.ElseList, true)
	} else {
		r.list(node.List, true)
	}
}

func (r *renderer) action(node parse.Node) {
	span := r.delimited(node)
	r.actions = append(r.actions, span)
	r.doubts.substituted = append(r.doubts.substituted, span)
	r.doubts.unknown = append(r.doubts.unknown, span)
	with := hole
	line := r.file.LineAt(span.Start)
	if strings.TrimSpace(r.s[line.Start:max(line.End, span.End)]) == r.s[span.Start:span.End] {
		r.hasLone = true
		if r.skipLone {
			with = ""
		}
	}
	r.skipTo(span.Start, "")
	r.skipTo(span.End, with)
}

// delimited returns the span of a node's action from {{ to }}.
func (r *renderer) delimited(node parse.Node) Span {
	at := int(node.Position())
	start := max(strings.LastIndex(r.s[:at], "{{"), r.done)
	return Span{File: r.file, Start: start, End: at + strings.Index(r.s[at:], "}}") + len("}}")}
}
