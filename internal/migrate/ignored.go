package migrate

import (
	"slices"

	"ocvet/internal/migrate/outline"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/source"
)

// V1 ignores a list under "permissions" in an agent's file, and V2 applies it.
// The migrated agent gets the stricter of the two for each request.

const listWasIgnored = `V1 ignored "permissions" in an agent's file, and V2 applies it`

// ignoredListRemark says what becomes of an agent's list, which turns into a comment.
func (c *converter) ignoredListRemark(list *outline.Entry) remark {
	found := remark{kind: note, at: list.From, message: `V1 ignored "permissions" here, so it is now a comment`}
	mayLift := func(rule *source.Node) bool { return rule.Get("effect").Str() != string(policy.Deny) }
	switch {
	case c.layer.IsConfig():
	case c.stage.lacksGlobalFolder() && slices.ContainsFunc(list.Node.Elements(), mayLift):
		found.kind = Manual
		found.subject = "agent"
		found.request = agentRequest(c.layer.ID)
		found.message = `V1 ignored "permissions" here. A migration keeps only its denies, ` +
			"since an ask or an allow could lift a deny of the global config"
		found.advice = "put back those that you want, or use ocvet migrate --live, which sees that config"
	default:
		found.message += ", and only its restrictions are kept"
	}
	return found
}

func (c *carrier) wasIgnored(rule *opencode.Rule) bool {
	return rule.Form == opencode.Listed && !c.stage.isMigrated(rule.Layer)
}

// ignoredRules returns the rules that only V2 reads in the files of a V1 agent.
func (c *carrier) ignoredRules(agent *opencode.Agent) []*opencode.Rule {
	var rules []*opencode.Rule
	for _, layer := range c.V1.Layers {
		if layer.IsConfig() || !declares(layer, agent.ID) || c.stage.isMigrated(layer) {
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

// causeAmong returns the ignored rule that gives a changed request its new effect, or nil.
func causeAmong(ignored []*opencode.Rule, found change) *opencode.Rule {
	for _, rule := range slices.Backward(ignored) {
		if rule.Effect == found.After.Effect && rule.Contains(found.Request) {
			return rule
		}
	}
	return nil
}
