package fixes

import (
	"errors"
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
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

// keepsKeys reports whether the keys of a section change only in ways that do no
// harm to other files.
func (c claim) keepsKeys(f editedFile, s section) bool {
	before := asked(s.before, f.before.Generation)
	after := asked(s.after, f.after.Generation)
	switch {
	case c.promise == ownRequests:
		return !f.isGlobal() || !addsSharedAction(before, after) && !weakensOwnKey(before, after, f.earlierGlobal(s))
	case c.promise == sameAccess:
		return slices.EqualFunc(before, after, sameOrStricter) && slices.EqualFunc(after, before, sameOrStricter)
	case f.isGlobal():
		return onlyAddsOwnDenies(before, after)
	default:
		return narrowsEarlierFiles(before, after)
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

func actionsOf(rules []*opencode.Rule) map[actionKey]int {
	return placesOf(rules, func(r *opencode.Rule) actionKey { return keyOf(r).actionKey })
}

// addsSharedAction reports whether an action's key is new, and is one that a
// project may have after its "*". It does no harm once this file has put "*" first.
func addsSharedAction(before, after []*opencode.Rule) bool {
	known := map[string]bool{}
	for _, r := range before {
		if !edit.HasOwnKey(r) {
			known[r.Action] = true
		}
	}
	starIsFirst := false
	for _, r := range after {
		if !edit.HasOwnKey(r) && !known[r.Action] && !starIsFirst {
			return true
		}
		starIsFirst = starIsFirst || r.Form == opencode.Keyed && keyOf(r).action == "*"
	}
	return false
}

// weakensOwnKey reports whether ocvet's own key gains an ask or an allow behind
// a shared key for the same action. A project's rules under that key would lose to it.
func weakensOwnKey(before, after, earlierFiles []*opencode.Rule) bool {
	old := placesOf(before, keyOf)
	for i, r := range after {
		place, known := old[keyOf(r)]
		if !edit.HasOwnKey(r) || r.Effect == policy.Deny || known && sameOrStricter(before[place], r) {
			continue
		}
		isSharedForIt := func(other *opencode.Rule) bool {
			return !edit.HasOwnKey(other) && other.MayOverlap(policy.NewScope(r.Action, "*"))
		}
		if slices.ContainsFunc(earlierFiles, isSharedForIt) || slices.ContainsFunc(after[:i], isSharedForIt) {
			return true
		}
	}
	return false
}

// earlierGlobal returns the rules that earlier global files have for the same section.
func (f editedFile) earlierGlobal(s section) []*opencode.Rule {
	var rules []*opencode.Rule
	for _, layer := range f.after.Layers[:f.index] {
		if f.after.IsGlobal(layer) {
			rules = append(rules, edit.Section{Layer: layer, Agent: s.agent}.Rules()...)
		}
	}
	return rules
}

// onlyAddsOwnDenies reports whether the keys are as they were, but for new denies
// under ocvet's own keys. Any other key could be one that a project has too.
func onlyAddsOwnDenies(before, after []*opencode.Rule) bool {
	old := placesOf(before, keyOf)
	rest := slices.DeleteFunc(slices.Clone(after), func(r *opencode.Rule) bool {
		_, known := old[keyOf(r)]
		return !known && r.Effect == policy.Deny && edit.HasOwnKey(r)
	})
	return slices.EqualFunc(before, rest, sameOrStricter)
}

// narrowsEarlierFiles reports whether the section gives no weaker effect on top of any earlier files.
func narrowsEarlierFiles(before, after []*opencode.Rule) bool {
	places := placesOf(after, keyOf)
	// A bare allow replaces all that earlier files say of its action, so anything in its place is stricter.
	wereOpen := map[actionKey]bool{}
	var kept []movedRule
	for _, r := range before {
		place, stays := places[keyOf(r)]
		switch {
		case stays && sameOrStricter(r, after[place]):
			kept = append(kept, movedRule{Rule: r, place: place})
		case keyOf(r).bare && r.Effect == policy.Allow && r.Form == opencode.Keyed:
			wereOpen[keyOf(r).actionKey] = true
		default:
			return false
		}
	}
	old := placesOf(before, keyOf)
	actions := actionsOf(before)
	for _, r := range after {
		key := keyOf(r)
		if _, known := old[key]; known || wereOpen[key.actionKey] {
			continue
		}
		_, joinsObject := actions[key.actionKey]
		if r.Effect != policy.Deny || !joinsObject && !mayStartAction(r, places) {
			return false
		}
	}
	return !weakerOvertakes(kept)
}

// mayStartAction reports whether a deny may stand under an action's key that is
// new. The key replaces a bare effect of an earlier file, so it must deny all.
func mayStartAction(deny *opencode.Rule, siblings map[ruleKey]int) bool {
	key := keyOf(deny)
	_, deniesAll := siblings[ruleKey{actionKey: key.actionKey, pattern: "*"}]
	// The top-level tools of all files come first, and take the same keys of permission with them.
	movesOthers := deny.Form == opencode.Switched && deny.Agent == ""
	return edit.HasOwnKey(deny) || (key.bare || deniesAll) && !movesOthers
}
