package ruleedit

import (
	"fmt"
	"slices"

	"ocvet/internal/envelope"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
)

// Outcome says what became of a rule.
type Outcome string

// The outcomes.
const (
	Added     Outcome = "added"
	Changed   Outcome = "changed"
	Removed   Outcome = "removed"
	Unchanged Outcome = "unchanged"
)

// written returns the section's last rule with the very action and pattern, or nil.
// An exception to another rule is not one that a person wrote.
func (s site) written(n newRule) *opencode.Rule {
	for _, r := range slices.Backward(s.section().Rules()) {
		standsForIt := n.Resource == "*" && r.Action == n.Action && edit.IsOwnCatchAll(r)
		if !r.Unknown && (r.Key() == n.scope.Key() || standsForIt) && !edit.IsException(r) {
			return r
		}
	}
	return nil
}

// exceptionsTo returns the exceptions that were written along with a rule of the section.
func (s site) exceptionsTo(n newRule) []*opencode.Rule {
	all := edit.ExceptionsTo(s.layer(), n.Action, n.Resource)
	return slices.DeleteFunc(all, func(r *opencode.Rule) bool {
		if s.agent != "" || r.Agent == "" {
			return r.Agent != s.agent
		}
		// An agent's exception is to the top-level rule, unless the agent has that rule too.
		return site{draft: s.draft, path: s.path, agent: r.Agent}.written(n) != nil
	})
}

// set puts a rule in force in the section.
func (s site) set(n newRule) (site, Outcome, error) {
	old := s.written(n)
	switch {
	case old == nil:
		next, err := s.addAll(n)
		return next, Added, err
	case old.Effect == n.Effect && s.check(s, n) == nil:
		return s, Unchanged, nil
	case edit.IsOwned(s.setup(), old):
		return s, Unchanged, ownedFailure(old)
	case len(s.exceptionsTo(n)) > 0: // they were worked out for the old effect
		next, err := s.replace(n)
		return next, Changed, err
	default:
		next, err := s.change(old, n)
		return next, Changed, err
	}
}

// replace takes the rule out with its exceptions, and adds it anew.
func (s site) replace(n newRule) (site, error) {
	next, err := s.unset(n)
	if err != nil {
		return s, err
	}
	next, err = next.addAll(n)
	if err != nil || !s.isShared() {
		return next, err
	}
	return next, s.draft.Confirm(next.draft, n.asked()) // a key that projects share may have gone with the old rule
}

func ownedFailure(r *opencode.Rule) error {
	message := fmt.Sprintf("disable wrote %s; take it out with ocvet enable %s", r, r.Resource)
	return &envelope.Failure{Code: envelope.EditRefused, Message: message}
}

// addAll adds a rule with all its exceptions, and has the guard confirm the whole.
func (s site) addAll(n newRule) (site, error) {
	if next, added := s.addInBareEffect(n); added {
		return next, nil
	}
	next, err := s.add(n)
	if err == nil && s.agent == "" {
		next, err = next.keepBuiltInDenies(s.setup(), n)
	}
	if err != nil {
		return s, err
	}
	return next, s.draft.Confirm(next.draft, n.asked())
}

// change gives a rule the new effect where it stands. If it would lose there,
// the new rule is added in a better place, and the old one goes.
func (s site) change(old *opencode.Rule, n newRule) (site, error) {
	inPlace, err := s.with(n.scope, edit.SetEffect(old, n.Effect))
	if err == nil && s.check(inPlace, n) == nil {
		return s.orMoved(inPlace, old, n), nil
	}
	next, err := s.addAll(n)
	if err != nil {
		return s.replace(n)
	}
	first := slices.IndexFunc(next.section().Rules(), func(r *opencode.Rule) bool { return r.Key() == old.Key() })
	stale := next.section().Rules()[first]
	tidied, err := next.with(n.scope, edit.Unset(next.setup(), stale))
	if stale == next.written(n) || err != nil || s.check(tidied, n) != nil {
		return next, nil //nolint:nilerr // the old rule no longer decides, so it may as well stay
	}
	return tidied, nil
}

// orMoved returns the change in place, unless the rule can override less of a
// project elsewhere. ocvet's own key may follow all of a project's, which suits only a deny.
func (s site) orMoved(inPlace site, old *opencode.Rule, n newRule) site {
	if !s.isShared() || !edit.HasOwnKey(old) {
		return inPlace
	}
	moved, err := s.replace(n)
	if err != nil {
		return inPlace
	}
	return s.leastRisky([]site{inPlace, moved}, n)
}

// unset takes a rule out of the section, as often as it is written, and its exceptions.
func (s site) unset(n newRule) (site, error) {
	for {
		r := s.written(n)
		rules := s.exceptionsTo(n)
		if r != nil {
			rules = append(rules, r)
		}
		if len(rules) == 0 {
			return s, nil
		}
		// The last one goes first, which undoes the additions in their reverse order.
		r = slices.MaxFunc(rules, func(a, b *opencode.Rule) int { return a.Item.Start - b.Item.Start })
		if edit.IsOwned(s.setup(), r) {
			return s, ownedFailure(r)
		}
		scope := n.scope
		if edit.RestoresBare(s.setup(), r) { // a project's object replaces the effect again
			scope = s.setup().Scope(r.Action, "*")
		}
		next, err := s.with(scope, edit.Unset(s.setup(), r))
		if err != nil {
			return s, err
		}
		s = next
	}
}
