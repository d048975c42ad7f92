package access

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ocvet/analyzers"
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
			return drop.Place(), secrets.Mask(analyzers.Cause(drop))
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
func (c *comparison) newDrop(lost source.Span, agent string) opencode.Fact {
	if lost.File == nil {
		return nil
	}
	for _, loss := range c.After.Losses() {
		forAgent := loss.AgentID() == "" || loss.AgentID() == agent
		if !forAgent || pathInTree(c.After, loss.Place().File) != pathInTree(c.Before, lost.File) {
			continue
		}
		wasThere := slices.ContainsFunc(c.Before.Losses(), func(old opencode.Fact) bool {
			return old.Place().File == lost.File && analyzers.Cause(old) == analyzers.Cause(loss)
		})
		if !wasThere {
			return loss
		}
	}
	return nil
}
