package opencode

import (
	"fmt"
	"slices"
	"testing"

	"ocvet/internal/policy"
)

func TestListsThatShareAFileDecideAsTheirOwnRulesDo(t *testing.T) {
	rulesOf := func(layer *Layer, effect policy.Effect, count int) []*Rule {
		var rules []*Rule
		for n := range count {
			rule := builtInRule(effect, "shell", fmt.Sprintf("tool%d *", n))
			rule.Layer = layer
			rules = append(rules, rule)
		}
		return rules
	}
	global := rulesOf(&Layer{}, policy.Deny, 40)
	project := rulesOf(&Layer{}, policy.Allow, 3)
	// It starts and ends as the global rules do, and is as long.
	lookalike := slices.Clone(global)
	slices.Reverse(lookalike[1:39])

	loader := &Loader{}
	for _, rules := range [][]*Rule{
		global, lookalike, slices.Concat(global, project), slices.Concat(global[:20], project, global[20:]),
	} {
		for n := range 41 {
			request := policy.Request{Action: "shell", Resource: fmt.Sprintf("tool%d run", n)}
			if got, want := loader.sharedListOf(rules).Last(request), ListOf(rules).Last(request); got != want {
				t.Fatalf("%s gets rule %d, not %d", request, got, want)
			}
		}
	}
}
