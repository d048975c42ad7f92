package ruleedit

import (
	"slices"

	"ocvet/fixes"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/policy"
)

// On V1 a rule under ocvet's own key, after a global "bash": "ask", would beat all of a
// project's rules for bash. In an object in place of that effect, it comes before them.

// addInBareEffect adds an ask or an allow inside its action's bare effect, if that is harmless.
func (s site) addInBareEffect(n newRule) (site, bool) {
	rules := s.section().Rules()
	at := slices.IndexFunc(rules, func(r *opencode.Rule) bool {
		return r.Form == opencode.Keyed && r.ResourceNode == nil && r.ActionNode != nil && r.Action == n.Action
	})
	if !s.isShared() || n.Effect == policy.Deny || n.Resource == "*" || at < 0 {
		return s, false
	}
	// A project's object no longer replaces the effect, so that also decides what the object leaves out.
	bare := rules[at]
	asked := fixes.Asked{Scopes: []*policy.Scope{bare.Scope}, Effects: []policy.Effect{bare.Effect}}
	expanded, err := s.draft.Request(asked, edit.ExpandApart(bare))
	if err != nil {
		return s, false
	}
	next, err := s.in(expanded).addAll(n)
	return next, err == nil && !edit.HasOwnKey(next.written(n))
}
