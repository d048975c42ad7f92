package prove

import (
	"cmp"
	"slices"
	"strings"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/source"
)

// This file is about changes beside a file that is as it was, and whose settings cannot all be seen.
// Those settings may hide what a change does, or give it another meaning.

// doubtChangesBesideHidden records the first setting that has changed in each file, unless that can only restrict.
func (c *comparison) doubtChangesBesideHidden() {
	failsAnyway := func(change Change) bool { return change.Widens() && !change.Internal() }
	if len(c.Doubts) > 0 || slices.ContainsFunc(c.Changes, failsAnyway) || !hidesSettings(c.after) {
		return
	}
	old := map[string]*opencode.Layer{}
	for _, layer := range c.before.Layers {
		old[pathInTree(c.before, layer.Doc.File)] = layer
	}
	for _, layer := range c.after.Layers {
		path := pathInTree(c.after, layer.Doc.File)
		c.doubtFirstChange(leavesOf(old[path]), leavesOf(layer))
		delete(old, path)
	}
	for _, layer := range c.before.Layers {
		if old[pathInTree(c.before, layer.Doc.File)] != nil {
			c.doubtFirstChange(leavesOf(layer), nil)
		}
	}
}

// hidesSettings reports whether some file may hold settings which cannot be seen.
func hidesSettings(s *opencode.Setup) bool {
	isSuchTemplate := func(l *opencode.Layer) bool { return l.Kind != opencode.CommandFile && l.HidesSettings() }
	return slices.ContainsFunc(s.Layers, isSuchTemplate) || slices.ContainsFunc(s.Gaps(), func(gap opencode.Fact) bool {
		switch gap := gap.(type) {
		case *opencode.Unread:
			return gap.Kind == opencode.ConfigFile
		case *opencode.Unseen:
			return gap.What == opencode.UnseenHolder || gap.What == opencode.UnseenRule
		default:
			return false
		}
	})
}

// leaf is an innermost value of a file, and the effect of the rule that it is a part of, if any.
type leaf struct {
	node   *source.Node
	text   string
	effect policy.Effect
}

// leavesOf returns those that can matter to access, in their order. The layer may be nil.
func leavesOf(layer *opencode.Layer) []leaf {
	if layer == nil || layer.Kind == opencode.CommandFile {
		return nil
	}
	effects := map[*source.Node]policy.Effect{}
	for _, rule := range layer.Rules {
		if rule.Plain() && rule.Form != opencode.Policy {
			effects[rule.Item] = rule.Effect
		}
	}
	var leaves []leaf
	for _, setting := range layer.Doc.Root.Entries() {
		if opencode.IsInert(setting) {
			continue
		}
		for n := range setting.All() {
			if len(n.Items) == 0 && !isInertForAgent(layer, n) {
				text := strings.Join(append(n.Keys(), n.Source()), "\x00")
				leaves = append(leaves, leaf{node: n, text: text, effect: cmp.Or(effects[n], effects[n.Parent])})
			}
		}
	}
	return leaves
}

// isInertForAgent reports whether a value in a config is such a setting of an agent, and one that OpenCode accepts.
func isInertForAgent(layer *opencode.Layer, n *source.Node) bool {
	keys := n.Keys()
	isAgents := len(keys) == 3 && (keys[0] == "agent" || keys[0] == "agents")
	return isAgents && opencode.IsInert(n) && layer.Kept(n) != nil
}

// doubtFirstChange passes over new denies and allows that are gone, but not on V1.
// There they can replace or reorder the rules of another file.
func (c *comparison) doubtFirstChange(was, now []leaf) {
	mayRestrict := !c.after.Generation.MergesByKey
	for len(was)+len(now) > 0 {
		switch {
		case len(was) > 0 && len(now) > 0 && was[0].text == now[0].text && was[0].effect == now[0].effect:
			was, now = was[1:], now[1:]
		case mayRestrict && len(now) > 0 && now[0].effect == policy.Deny:
			now = now[1:]
		case mayRestrict && len(was) > 0 && was[0].effect == policy.Allow:
			was = was[1:]
		default:
			changed := slices.Concat(now, was)[0]
			c.Doubts = append(c.Doubts, Doubt{Kind: DoubtBesideHidden, At: changed.node.Head()})
			return
		}
	}
}
