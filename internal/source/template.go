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

var readings = []reading{{false, true}, {false, false}, {true, true}, {true, false}}

// template is a chezmoi template, which is Go's text/template.
type template struct {
	base *text
	root *parse.ListNode
}

func parseTemplate(f *File, base *text) (*template, *Error) {
	tree := parse.New("")
	tree.Mode = parse.SkipFuncCheck
	if strings.Count(base.s, "{{")+strings.Count(base.s, "(") > MaxValues/25 {
		return nil, &Error{Kind: OverLimit, At: f.Start(), Cause: "the template has too many actions"}
	}
	if _, err := tree.Parse(base.s, "", "", map[string]*parse.Tree{}); err != nil || strings.Contains(base.s, "chezmoi:template:") {
		return nil, &Error{Kind: Unknowable, At: f.Start(), Cause: "the template cannot be followed"}
	}
	return &template{base, tree.Root}, nil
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
		r.replacements = append(r.replacements, replacement{r.done, offset, with})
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
				r.doubts.conditional = append(r.doubts.conditional, Span{r.file, int(node.Pos), r.done})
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
	if line := r.file.LineAt(span.Start); strings.TrimSpace(r.s[line.Start:max(line.End, span.End)]) == r.s[span.Start:span.End] {
		if r.hasLone = true; r.skipLone {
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
	return Span{r.file, start, at + strings.Index(r.s[at:], "}}") + len("}}")}
}
