package analyzers

import (
	"cmp"
	"fmt"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/source"
	"ocvet/internal/words"
)

// This file holds what the rules about dropped text share: how they say what is lost with it.

// reportEach reports the facts of one type, each as the rule words it.
func reportEach[F opencode.Dropped](p *Pass, word func(F) finding.Finding) {
	for fact := range opencode.FactsOf[F](p.Setup) {
		p.reportDropped(fact.Details(), word(fact))
	}
}

// reportDropped places a finding at dropped text, and adds the restrictions that
// are lost. It is an error if there are any, or if OpenCode does not start.
func (p *Pass) reportDropped(drop *opencode.Drop, f finding.Finding) {
	loss := p.loss(drop)
	if drop.Fatal || loss != "" {
		f.Level = finding.Error
	}
	f.At = drop.At
	f.Subjects = []source.Span{cmp.Or(drop.Unit, drop.At)}
	f.Message += loss
	p.Report(f)
}

// loss says which restrictions go with a drop. It is empty if there are none,
// or if other rules keep them all in force.
func (p *Pass) loss(drop *opencode.Drop) string {
	if drop.Lost.Count == 0 {
		return ""
	}
	count := words.Count(drop.Lost.Count, "restriction")
	if drop.Fatal {
		return fmt.Sprintf(" (%s lost)", count)
	}
	inForce := 0
	for _, meant := range drop.Lost.Meant {
		id := cmp.Or(meant.Agent, drop.Agent)
		agent := p.agentOf(id)
		if agent == nil {
			continue
		}
		request := p.Scope(p.Generation.Action(meant.Action), meant.Resource).Sample()
		if effect, _ := p.decide(agent, request); effect.Weaker(meant.Effect) {
			return fmt.Sprintf(" (%s lost: %s)", count, outcome(request, effect, id))
		}
		inForce++
	}
	if inForce == drop.Lost.Count {
		return ""
	}
	return fmt.Sprintf(" (%s lost)", count)
}

// repair is the fix that makes OpenCode read some text, or nil if there are no edits.
func repair(title string, edits []source.Edit) *finding.Fix {
	if edits == nil {
		return nil
	}
	return &finding.Fix{Title: title, Edits: edits, Unsure: true}
}

// write advises to write a word in place of a key or a value, and offers that as a fix.
func write(f *finding.Finding, n *source.Node, word string) {
	f.Advice = fmt.Sprintf("write %q", word)
	f.Fix = repair(f.Advice, source.SetText(n, word))
}

// label names a node in a message.
func label(n *source.Node) string {
	switch {
	case n.Parent == nil:
		return "the frontmatter"
	case n.Key == nil:
		return "this item"
	default:
		return fmt.Sprintf("%q", n.Name())
	}
}

// keyPath identifies a node by its keys, with no position in any list.
func keyPath(n *source.Node) string { return strings.Join(n.Keys(), ".") }

// whyHidden says why OpenCode does not see a document's frontmatter.
func whyHidden(doc *source.Document) (cause, advice string) {
	if doc.File.IsUTF16() {
		return "the file is saved as UTF-16, which OpenCode cannot read", "save it as UTF-8"
	}
	return "OpenCode sees frontmatter only if --- is the very first text in the file",
		"remove the blank space before it"
}
