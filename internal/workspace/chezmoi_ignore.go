package workspace

import (
	"path"
	"strings"
	"text/template/parse"
)

// chezmoiPattern is a line of a .chezmoiignore. It matches a target from the file's folder.
type chezmoiPattern struct {
	glob
	// negated is set if it keeps what others ignore, wherever it stands.
	negated bool
	// conditional is set if the line depends on template data.
	conditional bool
}

// onData marks the lines of a flattened template that depend on its data.
const onData = "\x00"

func parseChezmoiIgnore(text string) []chezmoiPattern {
	var patterns []chezmoiPattern
	for line := range strings.Lines(flattenTemplate(text)) {
		pattern := chezmoiPattern{conditional: strings.Contains(line, onData)}
		line = withoutComment(strings.ReplaceAll(line, onData, ""))
		line, pattern.negated = strings.CutPrefix(line, "!")
		if line != "" {
			pattern.glob = newGlob(strings.TrimPrefix(path.Clean(line), "/"))
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}

// withoutComment cuts a line at a # that starts a word.
func withoutComment(line string) string {
	line, _, _ = strings.Cut(" "+line, " #")
	line, _, _ = strings.Cut(line, "\t#")
	return strings.TrimSpace(line)
}

// anyText stands for what a template prints.
const anyText = onData + "**"

// flattenTemplate returns all the lines that a template may give.
func flattenTemplate(text string) string {
	tree := parse.New("ignore")
	tree.Mode = parse.SkipFuncCheck
	if _, err := tree.Parse(text, "", "", map[string]*parse.Tree{}); err != nil {
		return anyText
	}
	return flatten(tree.Root)
}

func flatten(list *parse.ListNode) string {
	if list == nil {
		return ""
	}
	var text strings.Builder
	for _, node := range list.Nodes {
		text.WriteString(flattenNode(node))
	}
	return text.String()
}

func flattenNode(node parse.Node) string {
	switch node := node.(type) {
	case *parse.TextNode:
		return string(node.Text)
	case *parse.IfNode:
		return flattenBranch(node.BranchNode)
	case *parse.RangeNode:
		return flattenBranch(node.BranchNode)
	case *parse.WithNode:
		return flattenBranch(node.BranchNode)
	case *parse.ActionNode:
		if len(node.Pipe.Decl) > 0 { // setting a variable prints nothing
			return ""
		}
		return anyText
	case *parse.TemplateNode:
		return anyText
	default:
		return ""
	}
}

func flattenBranch(branch parse.BranchNode) string {
	then := flatten(branch.List)
	otherwise := flatten(branch.ElseList)
	switch {
	case then+otherwise == "":
		return ""
	case !strings.Contains(then+otherwise, "\n"):
		return onData + "{" + strings.TrimSpace(then) + "," + strings.TrimSpace(otherwise) + "}"
	case otherwise != "":
		then += "\n" + otherwise
	}
	lines := strings.Split(then, "\n")
	for i, line := range lines {
		if strings.TrimSpace(line) != "" {
			lines[i] = onData + line
		}
	}
	return strings.Join(lines, "\n")
}

// chezmoiChance applies to a child of dir the ignore lists of that folder and of those above it.
func (t *Tree) chezmoiChance(dir Entry, target string) chance {
	var ignored, kept certainty
	var ignores, keeps bool
	for marks, fromFolder := range t.chezmoiFoldersAbove(dir, target) {
		for _, pattern := range marks.chezmoiIgnore {
			if pattern.negated {
				keeps = true
				kept = max(kept, pattern.certaintyOf(fromFolder))
			} else {
				ignores = ignores || !pattern.conditional
				ignored = max(ignored, pattern.certaintyOf(fromFolder))
			}
		}
	}
	// Lists that only keep ignore all the rest. One in another folder may yet ignore something.
	if keeps && !ignores {
		ignored = max(ignored, perhaps)
	}
	switch {
	case ignored == no || kept == yes:
		return surelyInstalled
	case ignored == yes && kept == no:
		return neverInstalled
	default:
		return maybeInstalled
	}
}

// certainty says whether a pattern matches on every machine.
type certainty uint8

const (
	no certainty = iota
	perhaps
	yes
)

func (p chezmoiPattern) certaintyOf(target string) certainty {
	switch {
	case !p.matches(target):
		return no
	case p.conditional:
		return perhaps
	default:
		return yes
	}
}
