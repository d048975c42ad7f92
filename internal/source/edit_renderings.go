package source

import (
	"errors"
	"slices"
	"strings"
	"text/template/parse"
)

// mostRenderings bounds the ways of taking a template's blocks that are tried one by one.
const mostRenderings = 64

// Rendering is a template before and after an edit, with the same branch taken
// of each block near the edit. Actions that print, and other blocks, stay.
type Rendering struct{ Before, After string }

var errTemplateChanged = errors.New("the actions of the template would change")

// Renderings returns each way that the part of a template which edits touch can come out.
func (d *Document) Renderings(edits []Edit) ([]Rendering, error) {
	edited, _ := Apply(d.File.Text, edits)
	before, _ := parseTemplate(d.File, newText(d.File.Text))
	after, _ := parseTemplate(d.File, newText(edited))
	if before == nil || after == nil || !slices.Equal(actionsIn(before.root), actionsIn(after.root)) {
		return nil, errTemplateChanged
	}
	near, err := d.actionsNear(before.root, d.around(edits))
	if err != nil {
		return nil, err
	}
	old := render(before.root, near)
	changed := render(after.root, near)
	if old == nil || len(changed) != len(old) {
		return nil, errors.New("the template has too many blocks there to try them all")
	}
	renderings := make([]Rendering, len(old))
	for i := range old {
		renderings[i] = Rendering{Before: old[i], After: changed[i]}
	}
	return renderings, nil
}

// around returns the top-level values that edits touch, with the gaps to their neighbours.
func (d *Document) around(edits []Edit) Span {
	sorted := sortEdits(edits)
	span := Span{File: d.File, End: len(d.File.Text)}
	if d.Root == nil {
		return span
	}
	if end, closed := FrontmatterEnd(d.File.Text); closed && d.Root.YAML {
		span.End = end
	}
	for _, item := range d.Root.Items {
		if item.End < sorted[0].Start {
			span.Start = item.End
		}
		if start := item.Extent().Start; start > sorted[len(sorted)-1].End {
			span.End = min(span.End, start)
		}
	}
	return span
}

// actionsNear reports, for each of the outermost actions in turn, whether it reaches into the span.
func (d *Document) actionsNear(list *parse.ListNode, span Span) ([]bool, error) {
	var near []bool
	for i, node := range list.Nodes {
		end := len(d.File.Text)
		if i+1 < len(list.Nodes) {
			end = int(list.Nodes[i+1].Position())
		}
		isNear := int(node.Position()) <= span.End && span.Start <= end
		if isNear && d.printsLines(node) {
			return nil, errors.New("the template prints whole lines there, which cannot be seen")
		}
		if node.Type() != parse.NodeText {
			near = append(near, isNear)
		}
	}
	return near, nil
}

// printsLines reports whether a node holds an action that prints and starts its line.
func (d *Document) printsLines(node parse.Node) bool {
	if branch := branchOf(node); branch != nil {
		return slices.ContainsFunc(slices.Concat(nodesOf(branch.List), nodesOf(branch.ElseList)), d.printsLines)
	}
	action, isAction := node.(*parse.ActionNode)
	prints := isAction && len(action.Pipe.Decl) == 0 || node.Type() == parse.NodeTemplate
	return prints && d.File.leadsLine(strings.LastIndex(d.File.Text[:node.Position()], "{{"))
}

// branchOf returns the block of an if, a range or a with, and nil for other nodes.
func branchOf(node parse.Node) *parse.BranchNode {
	switch node := node.(type) {
	case *parse.IfNode:
		return &node.BranchNode
	case *parse.RangeNode:
		return &node.BranchNode
	case *parse.WithNode:
		return &node.BranchNode
	default:
		return nil
	}
}

func nodesOf(list *parse.ListNode) []parse.Node {
	if list == nil {
		return nil
	}
	return list.Nodes
}

// actionsIn returns the text of each action, also inside blocks.
func actionsIn(list *parse.ListNode) []string {
	var texts []string
	for _, node := range nodesOf(list) {
		if branch := branchOf(node); branch != nil {
			texts = append(texts, branch.Pipe.String())
			texts = slices.Concat(texts, actionsIn(branch.List), []string{"else"}, actionsIn(branch.ElseList))
		} else if node.Type() != parse.NodeText {
			texts = append(texts, node.String())
		}
	}
	return texts
}

// render returns the list's text for each choice of branches, or nil if there are
// too many. Unless near is nil, it says which of the list's own actions are chosen for.
func render(list *parse.ListNode, near []bool) []string {
	texts := []string{""}
	actions := 0
	for _, node := range nodesOf(list) {
		options := []string{node.String()}
		if branch := branchOf(node); branch != nil && (near == nil || near[actions]) {
			taken := render(branch.List, nil)
			otherwise := render(branch.ElseList, nil)
			if taken == nil || otherwise == nil {
				return nil
			}
			options = slices.Concat(taken, otherwise)
		}
		if node.Type() != parse.NodeText {
			actions++
		}
		if len(texts)*len(options) > mostRenderings {
			return nil
		}
		texts = eachWithEach(texts, options)
	}
	return texts
}

func eachWithEach(starts, ends []string) []string {
	var texts []string
	for _, start := range starts {
		for _, end := range ends {
			texts = append(texts, start+end)
		}
	}
	return texts
}
