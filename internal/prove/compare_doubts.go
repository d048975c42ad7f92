package prove

import (
	"cmp"
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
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
	// DoubtUnseenBefore means that something has changed whose old contents cannot be seen.
	DoubtUnseenBefore DoubtKind = "unseen-before"
	// DoubtUnseenSkills means that a place of skills has changed whose contents cannot be seen.
	DoubtUnseenSkills DoubtKind = "unseen-skills"
	// DoubtInstallInput means that a file has changed from which chezmoi makes or picks a config.
	DoubtInstallInput DoubtKind = "install-input"
	// DoubtInstallStep means that a script or an archive has changed from which a dotfile manager may write rules.
	DoubtInstallStep DoubtKind = "install-step"
	// DoubtRemoval means that chezmoi now deletes files from the home folder that may hold rules.
	DoubtRemoval DoubtKind = "removal"
	// DoubtCommandAgent means that a command's agent has changed to or from a value that cannot be seen.
	DoubtCommandAgent DoubtKind = "command-agent"
	// DoubtTargetChanged means that the file behind a {file:} has changed, and
	// what it holds once installed cannot be seen.
	DoubtTargetChanged DoubtKind = "target-changed"
	// DoubtDefaultAgent means that default_agent has changed to or from a value that cannot be seen.
	DoubtDefaultAgent DoubtKind = "default-agent"
	// DoubtUnknownRuleLost means that a rule with a placeholder may restrict less than before.
	DoubtUnknownRuleLost DoubtKind = "unknown-rule-lost"
	// DoubtBesideHidden means that a setting has changed beside others that cannot be seen.
	DoubtBesideHidden DoubtKind = "beside-hidden"
	// DoubtUnknownRule means that a rule with a placeholder may let more through than before.
	DoubtUnknownRule DoubtKind = "unknown-rule"
)

// Doubt is something new that could have widened access, for all that can be seen.
type Doubt struct {
	Kind DoubtKind
	At   source.Span
	// Fact is set for DoubtNoStart, DoubtUnseenChange and DoubtUnseenBefore.
	Fact opencode.Fact
	// Rule is set for DoubtUnknownRule and DoubtUnknownRuleLost.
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

func (c *comparison) doubtUnknownRules() {
	prover := c.workers[0].prover
	for _, pair := range c.agents {
		was, now := pair.was, pair.now
		if now == nil || now.Internal() || was != nil && slices.EqualFunc(was.Rules, now.Rules, SameRule) {
			continue
		}
		if was != nil {
			c.doubtRules(DoubtUnknownRuleLost, c.lostUnknownRules(was, now))
		} else {
			was = c.before.Ordinary()
		}
		c.doubtRules(DoubtUnknownRule, UnknownOpeners(prover, was, now))
	}
}

func (c *comparison) doubtRules(kind DoubtKind, rules []*opencode.Rule) {
	for _, rule := range rules {
		// A changed template is a gap, and has its own doubt.
		if !rule.Item.File.Template {
			c.Doubts = append(c.Doubts, Doubt{Kind: kind, At: rule.At(), Rule: rule})
		}
	}
}

// lostUnknownRules returns the old unknown rules that may have restricted a
// request which is now let through.
func (c *comparison) lostUnknownRules(was, now *opencode.Agent) []*opencode.Rule {
	var lost []*opencode.Rule
	for i, rule := range was.Rules {
		if rule.Unknown && rule.Effect != policy.Allow && !c.restrictsAsMuch(was, now, i) {
			lost = append(lost, rule)
		}
	}
	return lost
}

// restrictsAsMuch takes the old unknown rule at an index at its strictest, and
// reports whether all that it stopped is still stopped.
func (c *comparison) restrictsAsMuch(was, now *opencode.Agent, index int) bool {
	worker := c.workers[0]
	if !worker.prover.Spend(guessCost * len(was.Rules)) {
		return false
	}
	rule := was.Rules[index]
	effect := cmp.Or(rule.Effect, policy.Deny)
	sameText := func(other *opencode.Rule) bool { return other.Unknown && other.String() == rule.String() }
	diff := &accessDiff{
		before: guess{index: index, effect: effect}.access(was),
		after:  guess{index: slices.IndexFunc(now.Rules, sameText), effect: effect}.access(now),
		kind:   diffKind{generation: c.after.Generation, crossing: c.crossing},
	}
	worker.run(diff)
	lifts := func(change policy.Change) bool {
		return change.Widens() && change.Before.Gate == policy.NoGate && change.Before.Index == index
	}
	return diff.decided && !slices.ContainsFunc(diff.changes, lifts)
}
