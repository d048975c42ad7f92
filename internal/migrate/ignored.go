package migrate

import (
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// V1 ignores a list under "permissions" in an agent's file, and V2 applies it.
// The migrated agent gets the stricter of the two for each request.

const listWasIgnored = `V1 ignored "permissions" in an agent's file, and V2 applies it`

// ignoredRules returns the rules that only V2 reads in the files of a V1 agent.
func (c *carrier) ignoredRules(agent *opencode.Agent) []*opencode.Rule {
	var rules []*opencode.Rule
	for _, layer := range c.V1.Layers {
		if layer.IsConfig || c.stage.isMigrated(layer) || !declares(layer, agent.ID) {
			continue
		}
		isSameFile := func(other *opencode.Layer) bool { return other.Entry.Real == layer.Entry.Real }
		if at := slices.IndexFunc(c.stage.asIs.Layers, isSameFile); at >= 0 {
			rules = append(rules, c.stage.asIs.Layers[at].Rules...)
		}
	}
	return slices.DeleteFunc(rules, func(rule *opencode.Rule) bool { return rule.Form != opencode.Listed || rule.Unknown })
}

// tightened returns a target with the restrictions of an ignored list laid over it.
func (c *carrier) tightened(target, ignored []*opencode.Rule) []*opencode.Rule {
	tightened := slices.Clone(target)
	// An allow matters only as an exception to a restriction before it.
	first := indexOrEnd(ignored, func(rule *opencode.Rule) bool { return rule.Effect.Restricts() })
	for _, rule := range ignored[first:] {
		tightened = append(tightened, c.stricterWithin(rule, target)...)
	}
	return tightened
}

// stricterWithin returns rules that give each request of a rule its effect, or
// the target's if that is stricter. Where patterns cannot say that, they restrict more.
func (c *carrier) stricterWithin(rule *opencode.Rule, target []*opencode.Rule) []*opencode.Rule {
	if rule.Effect == policy.Deny {
		return []*opencode.Rule{rule}
	}
	var rules []*opencode.Rule
	for _, old := range target {
		if !old.MayOverlap(rule.Scope) {
			continue
		}
		part := c.narrowed(old, rule)
		isExact := c.prover.Covers(rule.Scope, part.Scope) == policy.Yes
		switch {
		case rule.Effect.Weaker(old.Effect):
			rules = append(rules, part)
		case isExact:
			rules = append(rules, c.narrowed(rule, old))
		}
	}
	return rules
}

// ignoredCause returns the ignored rule that gives a changed request its new effect, or nil.
func (c *carrier) ignoredCause(found change, agent *opencode.Agent) *opencode.Rule {
	for _, rule := range slices.Backward(c.ignoredRules(agent)) {
		if rule.Effect == found.After.Effect && rule.Scope.Contains(found.Request) {
			return rule
		}
	}
	return nil
}
