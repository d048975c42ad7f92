package migrate

import (
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// Lists are compared one action at a time. The agents of a stage, the stages of a
// tree and the rounds of a search mostly agree on an action's rules, and so share the answer.

// busyActions are compared one by one. All others are compared together, as otherActions.
var busyActions = []string{"shell", "read", "edit", "subagent", opencode.SkillAction, opencode.OutsideAction}

const otherActions = ""

// change is a request that V2 decides otherwise than a restated V1 list does.
type change struct {
	policy.Change
	// old and now are the rules that decide it. Policies count as rules.
	old, now *opencode.Rule
}

// isOfNoTool reports whether the request is for an action such as "basx", which only
// ocvet's own key for another action happens to match.
func (found change) isOfNoTool() bool {
	key := found.now.ActionNode.Written()
	isItsKey := func(action string) bool { return key == opencode.ProjectKey(action) }
	return slices.ContainsFunc(opencode.V1.Actions, isItsKey) && !slices.Contains(opencode.V2.Actions, found.Action)
}

// changes compares a restated list with V2's rules and policies. It leaves out
// where V2's own defaults are the stricter, and reports false if it is not sure
// to have found everything.
func (c *carrier) changes(old, now []*opencode.Rule, gates []*policy.List) ([]change, bool) {
	if !slices.ContainsFunc(gates, func(gate *policy.List) bool { return len(gate.Rules) > 0 }) {
		gates = nil
	}
	var changes []change
	allDecided := true
	oldParts, newParts := partsByTopic(old), partsByTopic(now)
	for i, topic := range c.topics() {
		before, after := oldParts[i], newParts[i]
		found, decided := c.diff(topic, before, after, gates)
		allDecided = allDecided && decided
		for _, difference := range found {
			difference.Before = before.inWhole(difference.Before)
			difference.After = after.inWhole(difference.After)
			next := change{Change: difference, old: old[difference.Before.Index]}
			next.now = c.V2.Decider(&opencode.Agent{Rules: now}, difference.After)
			isStricterDefault := !difference.Widens() && !isWritten(next.old) && !isWritten(next.now)
			if !isStricterDefault && !next.isOfNoTool() {
				changes = append(changes, next)
			}
		}
	}
	return changes, allDecided
}

// topic is the requests that are compared together.
type topic struct {
	// action is one of busyActions, or otherActions.
	action  string
	options policy.DiffOptions
	// number is the same for two topics with the same options.
	number uint32
}

// newTopics returns one for each of busyActions, and then the one for all others.
func (c *carrier) newTopics() []topic {
	ignored := c.Ignored()
	var topics []topic
	rest := policy.DiffOptions{Actions: opencode.V2.Actions}
	for _, action := range busyActions {
		options := policy.DiffOptions{Actions: []string{action}}
		for _, scope := range ignored {
			if scope.Action.Match(action) {
				options.Ignore = append(options.Ignore, scope)
			}
		}
		topics = append(topics, c.stage.answers.topic(action, options))
		rest.Ignore = append(rest.Ignore, c.prover.ActionScope(action))
	}
	rest.Ignore = append(rest.Ignore, slices.DeleteFunc(ignored, isOfBusyAction)...)
	return append(topics, c.stage.answers.topic(otherActions, rest))
}

func isOfBusyAction(scope *policy.Scope) bool {
	return slices.Contains(busyActions, scope.Action.String())
}

// part is the rules of a list that a topic concerns.
type part struct {
	rules []policy.Rule
	// places holds the index of each in the whole list.
	places []int
}

// partsByTopic splits a list in the order of the topics. A rule for many actions is in several parts.
func partsByTopic(rules []*opencode.Rule) []part {
	parts := make([]part, len(busyActions)+1)
	for place, rule := range rules {
		if busy := slices.Index(busyActions, rule.Scope.Action.String()); busy >= 0 {
			parts[busy].add(rule, place)
			continue
		}
		for i, action := range busyActions {
			if rule.Scope.Action.Match(action) {
				parts[i].add(rule, place)
			}
		}
		parts[len(busyActions)].add(rule, place)
	}
	return parts
}

func (p *part) add(rule *opencode.Rule, place int) {
	p.rules = append(p.rules, rule.Rule)
	p.places = append(p.places, place)
}

// inWhole returns a decision of the part as one of the whole list.
func (p part) inWhole(decision policy.Decision) policy.Decision {
	if decision.Gate == policy.NoGate && decision.Index != policy.NoRule {
		decision.Index = p.places[decision.Index]
	}
	return decision
}

// diff compares two parts, unless the same ones were compared before.
func (c *carrier) diff(t topic, before, after part, gates []*policy.List) ([]policy.Change, bool) {
	question := c.stage.answers.question(t, before, after, gates)
	if known, isKnown := c.stage.answers.changes[question]; isKnown {
		return known, true
	}
	if found, holds := c.diffBeforeCommonEnd(t, before, after); holds && gates == nil {
		return found, true
	}
	now := c.accessOf(t, after)
	now.Gates = gates
	found, decided := c.prover.Diff(c.accessOf(t, before), now, t.options)
	if t.action != otherActions {
		found = slices.DeleteFunc(found, func(other policy.Change) bool { return other.Action != t.action })
	}
	if decided {
		c.stage.answers.remember(question, found)
	}
	return found, decided
}

// diffBeforeCommonEnd compares two parts without the rules that both end with. An agent's own
// rules are such an end, and what comes before them is shared. The end can only hide changes,
// so the answer holds unless the end decides one of its requests.
func (c *carrier) diffBeforeCommonEnd(t topic, before, after part) ([]policy.Change, bool) {
	old, now := before.rules, after.rules
	// The first rule is for everything, and stays.
	for len(old) > 1 && len(now) > 1 && isSameRule(old[len(old)-1], now[len(now)-1]) {
		old = old[:len(old)-1]
		now = now[:len(now)-1]
	}
	if len(old) == len(before.rules) {
		return nil, false
	}
	found, decided := c.diff(t, part{rules: old}, part{rules: now}, nil)
	end := policy.NewList(before.rules[len(old):])
	isHidden := func(change policy.Change) bool { return end.Last(change.Request) != policy.NoRule }
	return found, decided && !slices.ContainsFunc(found, isHidden)
}

func isSameRule(a, b policy.Rule) bool { return a.Effect == b.Effect && a.Key() == b.Key() }

// accessOf cuts a rule for many actions down to the topic's, which spares the search the others.
func (c *carrier) accessOf(t topic, p part) policy.Access {
	rules := slices.Clone(p.rules)
	for i, rule := range rules {
		if t.action != otherActions && !isOfBusyAction(rule.Scope) {
			rules[i].Scope = &policy.Scope{Action: c.prover.ActionScope(t.action).Action, Resource: rule.Resource}
		}
	}
	return policy.Access{Rules: policy.NewList(rules), Unmatched: policy.Ask}
}
