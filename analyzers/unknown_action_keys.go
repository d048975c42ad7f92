package analyzers

import (
	"fmt"

	"ocvet/internal/finding"
	"ocvet/internal/lazy"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/policy"
	"ocvet/internal/source"
)

// This file is the part of unknown-action that mends a key of a permission object.

// wrongKeyFixes holds the one fix for all the rules under each key.
type wrongKeyFixes map[*source.Node]*finding.Fix

// orRepeat gives a fix, which may be nil, the fallback of writing the key's denies again for the right action.
func (w wrongKeyFixes) orRepeat(p *Pass, fix *finding.Fix, r *opencode.Rule, guess actionGuess) *finding.Fix {
	if r.Form != opencode.Keyed || !isNameSlip(guess) {
		return fix
	}
	return lazy.Remember(w, r.ActionNode, func() *finding.Fix {
		denies := p.deniesBeside(r, guess.meant)
		if denies == nil {
			return fix
		}
		section := edit.SectionOf(r)
		if fix == nil {
			fix = correct(r, fmt.Sprintf("add the same for %q", guess.meant), section.Add(denies...))
		}
		return p.orUnderOwnKey(fix, section, denies...)
	})
}

// deniesBeside returns all the rules under a rule's key, for another action. It returns
// nil if one is no deny, since the fix would have to leave that exception dead.
func (p *Pass) deniesBeside(r *opencode.Rule, action string) []edit.Spec {
	var denies []edit.Spec
	for _, other := range r.Layer.Rules {
		switch {
		case other.ActionNode != r.ActionNode:
		case other.Effect != policy.Deny || !other.Plain():
			return nil
		case p.twinOf(other, p.Scope(action, other.Resource)) != nil: // its owner has said something else
		default:
			denies = append(denies, edit.Spec{Action: action, Resource: other.Resource, Effect: policy.Deny})
		}
	}
	return denies
}
