package access

import (
	"cmp"
	"fmt"
	"slices"

	"ocvet/analyzers"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/secrets"
)

// compareUnknowns reports what cannot be seen, unless it is as it was.
func (c *comparison) compareUnknowns() {
	if fatal := c.After.Fatal(); fatal != nil && (c.Before.Fatal() == nil || !sameFiles(c.Before, c.After)) {
		c.doubt(fatal.Place(), secrets.Mask(analyzers.Cause(fatal)))
	}
	key := func(s *opencode.Setup, drop opencode.Fact) string {
		text := drop.Place().Source()
		if drop.Place().File.Template { // any of its text may depend on the data
			text = drop.Place().File.Text
		}
		return pathInTree(s, drop.Place().File) + "\x00" + analyzers.Cause(drop) + "\x00" + text + s.Tree().LinkTarget(drop.Place().File.Path)
	}
	known := map[string]bool{}
	for _, drop := range c.Before.Gaps() {
		known[key(c.Before, drop)] = true
	}
	for _, drop := range c.After.Gaps() {
		if !known[key(c.After, drop)] {
			c.doubt(drop.Place(), "this has changed and cannot be seen in full: "+analyzers.Cause(drop))
		}
	}
	ordinary := c.Before.Ordinary()
	for _, now := range c.After.Agents {
		was := cmp.Or(c.Before.Agent(now.ID), ordinary)
		for _, i := range opencode.UnknownIn(now.Rules) {
			if r := now.Rules[i]; r.Effect != policy.Deny && !now.Internal() && !r.Item.File.Template && !c.stands(was, now, i) {
				c.doubt(r.At(), fmt.Sprintf("what %s lets through cannot be seen", r))
			}
		}
	}
}

func sameFiles(a, b *opencode.Setup) bool {
	return slices.EqualFunc(a.Layers, b.Layers, func(x, y *opencode.Layer) bool { return x.Doc.File.Text == y.Doc.File.Text })
}

// stands reports whether an unknown rule was there before, and can decide no
// request now that it could not then.
func (c *comparison) stands(was, now *opencode.Agent, i int) bool {
	r := now.Rules[i]
	j := slices.IndexFunc(was.Rules, func(old *opencode.Rule) bool { return old.Unknown && old.String() == r.String() })
	if j < 0 || !c.provers[0].Spend(20*len(now.Rules)) {
		return false
	}
	before, after := was.Access, now.Access
	before.Rules, after.Rules = opencode.Supposing(was.Rules, j, policy.Allow), opencode.Supposing(now.Rules, i, policy.Allow)
	changes, decided := c.provers[0].Diff(before, after, policy.DiffOptions{})
	return decided && !slices.ContainsFunc(changes, func(change policy.Change) bool { return change.Widens() && change.After.Index == i })
}
