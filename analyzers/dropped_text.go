package analyzers

import (
	"cmp"
	"fmt"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/source"
	"ocvet/internal/spelling"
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
	if f.Root != nil {
		f.Root.Message += loss
	}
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
		for _, request := range p.Scope(p.Generation.Action(meant.Action), meant.Resource).Examples() {
			if effect, _ := p.decide(agent, request); effect.Weaker(meant.Effect) {
				return fmt.Sprintf(" (%s lost: %s)", count, outcome(request, effect, id))
			}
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
	blameLookalike(f, n, word)
	f.Advice = fmt.Sprintf("write %q", word)
	// Inside an entry that stays dropped, the guard would not see what an allow opens.
	if word != string(policy.Allow) {
		f.Fix = repair(f.Advice, source.SetText(n, word))
	}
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

// blameLookalike names a lookalike character in a key or a keyword that was to be the given word.
func blameLookalike(f *finding.Finding, n *source.Node, word string) {
	lookalike, mangled := spelling.FirstLookalike(n.Source())
	if mangled && !n.Substituted && spelling.Word(n.Source()) == word {
		f.Message += fmt.Sprintf(", and %s stands in it", lookalike)
	}
}

// blameMangling names a lookalike character in the syntax of some lines, which
// made YAML read them as something else.
func blameMangling(f *finding.Finding, doc *source.Document, firstLine, lastLine int) {
	manglings := doc.Manglings()
	for _, m := range manglings {
		if line := m.Line(); firstLine <= line && line <= lastLine {
			f.Message += fmt.Sprintf(", since %s stands at %d:%d", m.Lookalike, line, m.Position().Column)
			f.Advice = m.Advice()
			f.Fix = repair(f.Advice, source.Straighten(manglings))
			return
		}
	}
}
