package fixes

import (
	"errors"
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// V1 merges files by key. A key stays where the first file to have it put it,
// and a bare effect and an object replace each other. So a key that comes, goes
// or moves in one file reorders or removes the rules of others.

var errKeys = errors.New("OpenCode V1 merges files by key, so it could reorder or replace another file's rules")

// ruleKey is where a rule merges with those of other files.
type ruleKey struct {
	actionKey
	pattern string
	bare    bool
}

// actionKey is a key of a permission or tools object.
type actionKey struct {
	form   opencode.Form
	action string
}

func keyOf(r *opencode.Rule) ruleKey {
	action := "*" // for an effect that stands in place of the whole object
	if r.ActionNode != nil {
		action = r.ActionNode.Written()
	}
	return ruleKey{
		actionKey: actionKey{form: r.Form, action: action},
		pattern:   r.ResourceNode.Written(),
		bare:      r.ResourceNode == nil,
	}
}

// keyChange is what edits do to a section's rules, of those that a request can match.
type keyChange struct {
	editedFile
	agent    string
	was, now []*opencode.Rule
}

// keepsKeys reports whether the keys of a section change only in ways that do no
// harm to other files.
func (p *proof) keepsKeys(f editedFile, s section) bool {
	c := keyChange{
		editedFile: f,
		agent:      s.agent,
		was:        asked(s.before, f.before.Generation),
		now:        asked(s.after, f.after.Generation),
	}
	switch {
	case p.promise == sameAccess:
		return slices.EqualFunc(c.was, c.now, sameOrStricter) && slices.EqualFunc(c.now, c.was, sameOrStricter)
	case p.promise == ownRequests && f.isGlobal():
		return c.keepsSharedActions(len(p.effects) > 0) && !c.expandsHarmfully() && !c.vacatesHarmfully()
	case p.promise == ownRequests:
		return !c.startsObject()
	case f.isGlobal():
		return c.onlyAddsOwnDenies()
	default:
		return !c.startsObject() && c.narrowsEarlierFiles() && (!f.before.SearchPath.MayBeGlobal || c.onlyAddsOwnDenies())
	}
}

// asked leaves out the rules for actions that no request has.
func asked(rules []*opencode.Rule, generation *opencode.Generation) []*opencode.Rule {
	neverAsked := generation.NeverAsked()
	return slices.DeleteFunc(slices.Clone(rules), func(r *opencode.Rule) bool {
		hasIt := func(scope *policy.Scope) bool { return scope.Action.Match(r.Action) }
		return r.Scope.Action.IsLiteral() && !r.Substituted && slices.ContainsFunc(neverAsked, hasIt)
	})
}

// sameOrStricter reports whether a rule has kept its key, and no weaker effect.
func sameOrStricter(before, after *opencode.Rule) bool {
	return keyOf(before) == keyOf(after) && !after.Effect.Weaker(before.Effect)
}
