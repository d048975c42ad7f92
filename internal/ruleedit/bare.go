package ruleedit

import (
	"slices"

	"ocvet/fixes"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/policy"
)

// On V1 a rule under ocvet's own key, after a global "bash": "ask", would beat all of a
// project's rules for bash. With that effect out of the way, it can come before them.

// addInBareEffect adds an ask or an allow in place of its action's bare effect, if that is harmless.
func (s site) addInBareEffect(n newRule) (site, bool) {
	rules := s.section().Rules()
	at := slices.IndexFunc(rules, func(r *opencode.Rule) bool {
		return r.Form == opencode.Keyed && r.ResourceNode == nil && r.ActionNode != nil && r.Action == n.Action
	})
	if !s.isShared() || n.Effect == policy.Deny || n.Resource == "*" || at < 0 {
		return s, false
	}
	if n.Effect == policy.Ask {
		return s.askAheadOf(rules[at], n)
	}
	return s.allowInside(rules[at], n)
}

// allowInside turns the effect into an object, and adds the allow to that.
func (s site) allowInside(bare *opencode.Rule, n newRule) (site, bool) {
	// A project's object no longer replaces the effect, so that also decides what the object leaves out.
	asked := fixes.Asked{Scopes: []*policy.Scope{bare.Scope}, Effects: []policy.Effect{bare.Effect}}
	expanded, err := s.draft.Request(asked, edit.ExpandApart(bare))
	if err != nil {
		return s, false
	}
	next, err := s.in(expanded).addAll(n)
	return next, err == nil && !edit.HasOwnKey(next.written(n))
}

// askAheadOf empties the key of a bare allow, and adds the ask before it. Inside the key, the
// ask would move a project's deny of the same pattern ahead of that project's "*": "allow".
func (s site) askAheadOf(bare *opencode.Rule, n newRule) (site, bool) {
	// The hidden agents, which call no tools, get OpenCode's deny back.
	asked := fixes.Asked{Scopes: []*policy.Scope{bare.Scope}, Effects: []policy.Effect{policy.Allow, policy.Deny}}
	vacated, err := s.draft.Request(asked, edit.Vacate(bare))
	if err != nil {
		return s, false
	}
	next, err := s.in(vacated).addAll(n)
	return next, err == nil
}
