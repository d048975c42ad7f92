package access

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/opencode"
	"ocvet/internal/secrets"
	"ocvet/internal/source"
)

func (c *comparison) anyPlace() source.Span {
	for _, layer := range slices.Concat(c.After.Layers, c.Before.Layers) {
		if len(layer.Rules) > 0 {
			return layer.Rules[0].At()
		}
	}
	return source.Span{}
}

// blame returns the line that is responsible for a change, and what is there.
func (c *comparison) blame(was, now *opencode.Agent, old, current *opencode.Rule, byRemoval bool) (source.Span, string) {
	lost := old.At()
	if now.Rules == nil {
		lost = cmp.Or(was.At, lost)
	}
	byLoss := byRemoval || current.At().File == nil
	if byLoss || now.Rules == nil {
		if drop := c.newDrop(lost, now.ID); drop != nil {
			return drop.At, secrets.Mask(drop.Cause)
		}
	}
	switch {
	case was.Rules == nil:
		return cmp.Or(now.At, c.Before.DisabledAt[now.ID]), "the agent is new"
	case now.Rules == nil:
		return cmp.Or(c.After.DisabledAt[now.ID], was.At), "the agent is gone"
	case lost.File != nil && byLoss:
		if moved := slices.IndexFunc(now.Rules, func(r *opencode.Rule) bool {
			return r.Form == old.Form && r.Key() == old.Key() && r.Effect == old.Effect
		}); moved >= 0 && current.At().File != nil {
			return now.Rules[moved].At(), fmt.Sprintf("%s now loses to %s", old, current)
		}
		return lost, fmt.Sprintf("%s was here, and is gone", old)
	case current.At().File != nil:
		return current.At(), current.String() + " now decides"
	default:
		return cmp.Or(now.At, was.At, c.anyPlace()), "the built-in rules that apply have changed"
	}
}

// pathInTree is the same for one file on both sides of a comparison.
func pathInTree(s *opencode.Setup, file *source.File) string {
	return strings.TrimPrefix(file.Path, s.Tree().Root)
}

// newDrop returns the record of why the host now throws away what stood at a place.
func (c *comparison) newDrop(lost source.Span, agent string) *opencode.Drop {
	if lost.File == nil {
		return nil
	}
	for i, drop := range c.After.Drops {
		if (drop.Lost > 0 || drop.Kind <= opencode.DroppedAgent || drop.Gap) && (drop.Agent == "" || drop.Agent == agent) && pathInTree(c.After, drop.At.File) == pathInTree(c.Before, lost.File) &&
			!slices.ContainsFunc(c.Before.Drops, func(old opencode.Drop) bool { return old.Cause == drop.Cause && old.At.File == lost.File }) {
			return &c.After.Drops[i]
		}
	}
	return nil
}
