package migrate

import (
	"math/rand/v2"
	"slices"
	"testing"

	"ocvet/internal/hosttest"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/prove"
	"ocvet/internal/scramble"
	"ocvet/internal/session"
	"ocvet/internal/workspace"
)

func emptyStage(t *testing.T) *stage {
	home := (&hosttest.Case{Files: map[string]string{"opencode.json": "{}"}, Cwd: "."}).LayOut(t).Home
	opener := session.Opener{Environment: workspace.Environment{Dir: home}, Host: opencode.V1}
	opened, err := opener.Open(session.Target{Root: home})
	hosttest.Must(t, err)
	return newMigration(opened, opened.Setups).stages[0]
}

func randomRules(rng *rand.Rand) []*opencode.Rule {
	actions := []string{"shell", "shell", "read", "grep", "*", "s*", "docs_*"}
	patterns := []string{"*", "a*", "*b", "ab", "b"}
	rules := make([]*opencode.Rule, rng.IntN(4))
	for i := range rules {
		scope := policy.NewScope(scramble.Pick(rng, actions...), scramble.Pick(rng, patterns...))
		rules[i] = listedRule(scope, scramble.Pick(rng, policy.Effects...))
	}
	return rules
}

func listedRule(scope *policy.Scope, effect policy.Effect) *opencode.Rule {
	return &opencode.Rule{Rule: policy.Rule{Scope: scope, Effect: effect}, Form: opencode.Listed}
}

// TestChangesAreRealAndComplete checks the comparison by parts, with its shared answers, against plain decisions.
func TestChangesAreRealAndComplete(t *testing.T) {
	s := emptyStage(t)
	opening := []*opencode.Rule{listedRule(policy.Everything, policy.Allow)}
	for seed := range uint64(1000) {
		rng := rand.New(rand.NewPCG(seed, 0))
		end := randomRules(rng)
		old, now := slices.Concat(opening, randomRules(rng), end), slices.Concat(opening, randomRules(rng), end)
		before, after := prove.AccessOf(old), prove.AccessOf(now)
		changes, decided := newCarrier(s, s.asIs).changes(old, now, nil)
		if !decided {
			t.Fatalf("seed %d is undecided", seed)
		}
		for _, found := range changes {
			if before.Decide(found.Request) != found.Before || after.Decide(found.Request) != found.After {
				t.Fatalf("seed %d: %+v is not what the lists decide", seed, found.Change)
			}
		}
		for _, action := range []string{"shell", "skill", "read", "grep"} {
			for _, resource := range []string{"a", "b", "ab", "cb", "c"} {
				request := policy.Request{Action: action, Resource: resource}
				was, is := before.Decide(request).Effect, after.Decide(request).Effect
				isLike := func(found change) bool {
					return found.Action == action && found.Before.Effect == was && found.After.Effect == is
				}
				if was != is && !slices.ContainsFunc(changes, isLike) {
					t.Fatalf("seed %d: nothing says that %s goes from %s to %s", seed, request, was, is)
				}
			}
		}
	}
}
