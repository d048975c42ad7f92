package ruleedit

import (
	"errors"
	"slices"
	"strings"

	"ocvet/fixes"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/policy"
)

// A new rule cannot always go before the rules that must still beat it: those may
// be in an earlier file, at the top level, or ahead of a rule that it must beat.
// It is then followed by exceptions, which repeat them as far as they lie inside it.

// newRule is a rule to write, and how it stands to the rules that are there.
type newRule struct {
	edit.Spec
	scope  *policy.Scope
	prover *policy.Prover
	// users are the rules that people wrote in the setup.
	users []*opencode.Rule
	// outranked are weaker rules that it has to beat, though they are narrower.
	outranked []*opencode.Rule
	// home is what ~ stands for.
	home string
}

// asked is the guard's ground. The prompt before .env files, once it is repeated at
// the top level, also reaches the built-in agents that were without it.
func (n newRule) asked() fixes.Asked {
	asked := fixes.Asked{Scopes: []*policy.Scope{n.scope}, Effects: []policy.Effect{n.Effect}}
	if n.keepsEnvPrompt() {
		asked.Effects = append(asked.Effects, policy.Ask)
	}
	return asked
}

// keepsEnvPrompt reports whether the rule allows reading .env files without naming them.
func (n newRule) keepsEnvPrompt() bool {
	return n.Effect == policy.Allow && !strings.Contains(n.Resource, ".env") &&
		slices.ContainsFunc(opencode.EnvRules(), n.overlaps)
}

func (n newRule) covers(outer, inner *policy.Scope) bool {
	return n.prover.Covers(outer, inner) == policy.Yes
}

// overlaps reports whether a request could match both the new rule and another.
func (n newRule) overlaps(r *opencode.Rule) bool {
	if !n.scope.MayOverlap(r.Reach()) {
		return false
	}
	_, answer := n.prover.Find(policy.Within(n.scope, r.Reach()))
	return answer != policy.No
}

// isUnder reports whether a rule is sure to match all that the new one does.
func (n newRule) isUnder(r *opencode.Rule) bool { return !r.Unknown && n.covers(r.Scope, n.scope) }

// yieldsTo reports whether an overlapping rule must still beat the new one: it
// is narrower, or it overlaps only in part and is stricter.
func (n newRule) yieldsTo(r *opencode.Rule) bool {
	switch {
	case slices.Contains(n.outranked, r):
		return false
	case r.Form == opencode.BuiltIn:
		isSame := func(env *opencode.Rule) bool { return env.Key() == r.Key() }
		return n.keepsEnvPrompt() && slices.ContainsFunc(opencode.EnvRules(), isSame)
	case edit.IsException(r) && !n.isWritten(r): // ocvet made it up, so it holds only against a weaker rule
		return !n.isUnder(r) && n.Effect.Weaker(r.Effect)
	case !r.Substituted && n.covers(r.Scope, n.scope): // also if a template may leave it out
		return false
	default:
		return r.Effect == policy.Unknown || n.Effect.Weaker(r.Effect) || n.covers(n.scope, r.Reach())
	}
}

// isWritten reports whether an exception is a plain copy of a rule that a person wrote.
func (n newRule) isWritten(exception *opencode.Rule) bool {
	return slices.ContainsFunc(n.users, func(r *opencode.Rule) bool {
		return r.Key() == exception.Key() && r.Effect == exception.Effect && !edit.IsException(r)
	})
}

// hasException reports whether a rule is marked as an exception to the new one.
func (n newRule) hasException(r *opencode.Rule) bool {
	return edit.IsException(r) && slices.Contains(edit.ExceptionsTo(r.Layer, n.Action, n.Resource), r)
}

// live returns the rules that may decide a request of the new one, in their order.
func (n newRule) live(rules []*opencode.Rule) []*opencode.Rule {
	var overlapping []*opencode.Rule
	for _, r := range slices.Backward(rules) {
		if n.overlaps(r) {
			overlapping = append(overlapping, r)
			if n.isUnder(r) {
				break
			}
		}
	}
	slices.Reverse(overlapping)
	return overlapping
}

var errTangled = errors.New("a rule that it overlaps cannot be repeated after it")

// exceptions returns the rules to write after the new one, so that of the earlier
// rules those which stay keep what they decide. What the others decide gets the new effect.
func (n newRule) exceptions(earlier []*opencode.Rule, stays func(*opencode.Rule) bool) ([]edit.Spec, error) {
	var specs []edit.Spec
	var differing []*policy.Scope // the rules so far that have another effect than the new one
	for _, r := range n.live(earlier) {
		effect := n.Effect
		if stays(r) {
			effect = r.Effect
		}
		if effect == n.Effect && !n.meetsAny(r, differing) {
			continue
		}
		parts, ok := n.partsOf(r, effect)
		if !ok {
			return nil, errTangled
		}
		for _, part := range parts {
			isRepeated := func(s edit.Spec) bool { return s.Action == part.Action && s.Resource == part.Resource }
			specs = append(slices.DeleteFunc(specs, isRepeated), part)
		}
		if effect != n.Effect {
			differing = append(differing, r.Scope)
		}
	}
	return specs, nil
}

// meetsAny reports whether a rule shares a request of the new one with any of the scopes.
func (n newRule) meetsAny(r *opencode.Rule, scopes []*policy.Scope) bool {
	return slices.ContainsFunc(scopes, func(scope *policy.Scope) bool {
		_, answer := n.prover.Find(policy.Within(n.scope, r.Reach(), scope))
		return answer != policy.No
	})
}

// partsOf returns rules with the effect for what a rule and the new one both match.
func (n newRule) partsOf(r *opencode.Rule, effect policy.Effect) ([]edit.Spec, bool) {
	if r.Unknown || r.Substituted {
		return nil, false
	}
	pattern := r.Resource
	if r.ResourceNode != nil {
		pattern = r.ResourceNode.Text
	} else if rest, atHome := strings.CutPrefix(pattern, n.home+"/"); atHome {
		pattern = "~/" + rest // the file may be used on other machines
	}
	actions, fewActions := intersect(n.Action, r.Action)
	patterns, fewPatterns := intersect(n.Resource, pattern)
	// The texts of two patterns need not show that one lies in the other: ~ is a path.
	if n.covers(&policy.Scope{Action: r.Scope.Action, Resource: n.scope.Resource}, r.Scope) {
		patterns = []string{pattern}
		fewPatterns = true
	}
	var parts []edit.Spec
	for _, action := range actions {
		for _, resource := range patterns {
			parts = append(parts, edit.Spec{Action: action, Resource: resource, Effect: effect, Comment: n.note()})
		}
	}
	return parts, fewActions && fewPatterns
}

// note is the comment by which unset knows the rule's exceptions.
func (n newRule) note() string { return edit.ExceptionTo(n.Action, n.Resource) }
