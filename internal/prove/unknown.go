// Package prove answers questions about all the requests of an agent at once,
// also where a placeholder hides part of a rule.
package prove

import (
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// An unknown rule is one whose pattern, effect or presence cannot be seen. The
// last match decides a request, so at most one of them counts for it. A claim
// therefore holds for every mix of them if it holds with none matching, and
// with each alone at its widest.

// guessCost is the work, for each rule of a list, of building the list again.
const guessCost = 20

// guess is one way that the unknown rules of a list could turn out: the one at
// the index has its whole reach and the effect, and the others match nothing.
type guess struct {
	index  int
	effect policy.Effect
}

// noneMatches is the guess that no unknown rule matches anything.
var noneMatches = guess{index: policy.NoRule}

// guesses returns a guess for each unknown rule and each effect that it could have.
func guesses(rules []*opencode.Rule) []guess {
	var all []guess
	for i, rule := range rules {
		if !rule.Unknown {
			continue
		}
		for _, effect := range rule.Effects() {
			all = append(all, guess{index: i, effect: effect})
		}
	}
	return all
}

// list returns the rules as they are if the guess is right. Each keeps its index.
func (g guess) list(rules []*opencode.Rule) *policy.List {
	list := make([]policy.Rule, len(rules))
	for i, rule := range rules {
		list[i] = rule.Rule
		switch {
		case i == g.index:
			list[i] = policy.Rule{Scope: rule.Reach(), Effect: g.effect}
		case rule.Unknown:
			list[i].Effect = policy.Unknown
		}
	}
	return policy.NewList(list)
}

// access returns what the agent may do if the guess is right.
func (g guess) access(agent *opencode.Agent) policy.Access {
	access := agent.Access
	access.Rules = g.list(agent.Rules)
	return access
}

func isUnknown(rule *opencode.Rule) bool { return rule.Unknown }

// SeenRules returns the rules as a list in which no unknown one matches. Each keeps its index.
func SeenRules(rules []*opencode.Rule) *policy.List { return noneMatches.list(rules) }

// SeenAccess returns what the agent may do by the rules that can be seen whole.
func SeenAccess(agent *opencode.Agent) policy.Access {
	if !slices.ContainsFunc(agent.Rules, isUnknown) {
		return agent.Access
	}
	return noneMatches.access(agent)
}

// Verdict says whether some request gets an effect that it should not.
type Verdict struct {
	Violated policy.Answer
	// Violation is such a request, if the answer is Yes.
	Violation policy.Violation
	// RestsOn is set if the answer is Undecided because this rule is unknown.
	// Without it, Undecided means that the patterns are too tangled.
	RestsOn *opencode.Rule
}

// Violates looks for a request of the scope whose effect is not a permitted one,
// whatever the agent's unknown rules hold.
func Violates(prover *policy.Prover, agent *opencode.Agent, scope *policy.Scope, permitted []policy.Effect) Verdict {
	violation, answer := prover.Violates(SeenAccess(agent), scope, permitted)
	switch answer {
	case policy.Yes:
		return confirm(agent, violation)
	case policy.No:
		return violatesUnseen(prover, agent, scope, permitted)
	default:
		return Verdict{Violated: policy.Undecided}
	}
}

// confirm checks that no later unknown rule could decide a violating request.
func confirm(agent *opencode.Agent, violation policy.Violation) Verdict {
	for i, rule := range agent.Rules {
		if rule.Unknown && i > violation.Index && rule.Reach().Contains(violation.Request) {
			return Verdict{Violated: policy.Undecided, RestsOn: rule}
		}
	}
	return Verdict{Violated: policy.Yes, Violation: violation}
}

// violatesUnseen tries each unknown rule at its worst.
func violatesUnseen(
	prover *policy.Prover, agent *opencode.Agent, scope *policy.Scope, permitted []policy.Effect,
) Verdict {
	for _, g := range guesses(agent.Rules) {
		rule := agent.Rules[g.index]
		if slices.Contains(permitted, g.effect) || !rule.Reach().MayOverlap(scope) {
			continue
		}
		if !prover.Spend(guessCost * len(agent.Rules)) {
			return Verdict{Violated: policy.Undecided}
		}
		if _, answer := prover.Violates(g.access(agent), scope, permitted); answer != policy.No {
			return Verdict{Violated: policy.Undecided, RestsOn: rule}
		}
	}
	return Verdict{Violated: policy.No}
}
