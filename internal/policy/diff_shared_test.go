package policy

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestADifferAgreesWithBruteForce(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(5, 5))
	for round := range 500 {
		options := DiffOptions{Actions: []string{"a", "b", "ab", "c"}, Brief: round%2 == 0, Overridden: round % 3}
		differ := NewDiffer(NewProver(), options)
		global := randomAccess(rng)
		edited := mutate(rng, global)
		for range 4 {
			project := randomList(rng, 3).Rules
			before := global.with(slices.Concat(global.Rules.Rules, project))
			after := edited.with(slices.Concat(edited.Rules.Rules, project))
			changes, decided := differ.Diff(before, after)
			if !decided {
				t.Fatalf("round %d: undecided", round)
			}
			if err := checkChanges(before, after, changes); err != nil {
				t.Fatalf("round %d: %v", round, err)
			}
		}
	}
}

func TestProjectsOnOneGlobalEditShareADiff(t *testing.T) {
	differ := NewDiffer(NewProver(), DiffOptions{})
	for project := range 100 {
		own := fmt.Sprintf("allow *tool%d*", project)
		before := Access{Rules: shellList("ask *", "deny git push *", own)}
		after := Access{Rules: shellList("ask *", "deny git push *", "allow git *", own)}
		if changes, _ := differ.Diff(before, after); len(changes) != 2 {
			t.Fatalf("got %+v", changes)
		}
	}
	if len(differ.done) != 1 {
		t.Errorf("made %d diffs", len(differ.done))
	}
}
