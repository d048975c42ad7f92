package prove

import (
	"cmp"
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/source"
)

// DoubtKind says why a comparison is not complete. Its text is stable.
type DoubtKind string

// The kinds of doubt.
const (
	// DoubtTangled means that the patterns are too hard to compare within the budget.
	DoubtTangled DoubtKind = "tangled"
	// DoubtNoStart means that OpenCode refuses to start on the new files.
	DoubtNoStart DoubtKind = "no-start"
	// DoubtUnseenChange means that something has changed whose contents cannot be seen.
	DoubtUnseenChange DoubtKind = "unseen-change"
	// DoubtUnknownRule means that a rule with a placeholder may let more through than before.
	DoubtUnknownRule DoubtKind = "unknown-rule"
)

// Doubt is something new that could have widened access, for all that can be seen.
type Doubt struct {
	Kind DoubtKind
	At   source.Span
	// Fact is set for DoubtNoStart and DoubtUnseenChange.
	Fact opencode.Fact
	// Rule is set for DoubtUnknownRule.
	Rule *opencode.Rule
}

// doubtStart records that OpenCode does not start, unless nothing has changed.
func (c *comparison) doubtStart() {
	fatal := c.after.Fatal()
	if fatal == nil {
		return
	}
	sameText := func(a, b *opencode.Layer) bool { return a.Doc.File.Text == b.Doc.File.Text }
	if c.before.Fatal() == nil || !slices.EqualFunc(c.before.Layers, c.after.Layers, sameText) {
		c.Doubts = append(c.Doubts, Doubt{Kind: DoubtNoStart, At: fatal.Place(), Fact: fatal})
	}
}

// doubtGaps records what cannot be seen, unless it is as it was.
func (c *comparison) doubtGaps() {
	known := map[gapKey]bool{}
	for _, gap := range c.before.Gaps() {
		known[keyOfGap(c.before, gap)] = true
	}
	for _, gap := range c.after.Gaps() {
		if !known[keyOfGap(c.after, gap)] {
			c.Doubts = append(c.Doubts, Doubt{Kind: DoubtUnseenChange, At: gap.Place(), Fact: gap})
		}
	}
}

// gapKey is all that can be seen of a gap.
type gapKey struct{ path, agentID, text, linkTarget string }

func keyOfGap(s *opencode.Setup, gap opencode.Fact) gapKey {
	file := gap.Place().File
	key := gapKey{
		path:       pathInTree(s, file),
		agentID:    gap.AgentID(),
		text:       gap.Place().Source(),
		linkTarget: s.Tree().LinkTarget(file.Path),
	}
	// Any of a template's text may depend on its data.
	if file.Template {
		key.text = file.Text
	}
	return key
}

func (c *comparison) doubtUnknownRules() {
	for _, now := range c.after.Agents {
		if now.Internal() || !slices.ContainsFunc(now.Rules, isUnknown) {
			continue
		}
		was := cmp.Or(c.before.Agent(now.ID), c.before.Ordinary())
		for _, rule := range UnknownOpeners(c.workers[0].prover, was, now) {
			// A changed template is a gap, and has its own doubt.
			if !rule.Item.File.Template {
				c.Doubts = append(c.Doubts, Doubt{Kind: DoubtUnknownRule, At: rule.At(), Rule: rule})
			}
		}
	}
}
