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

// checkChanges wants each change to be real, and one for each kind that there is.
func checkChanges(before, after Access, changes []Change) error {
	found := map[transition]bool{}
	for _, c := range changes {
		asSaid := before.Decide(c.Request) == c.Before && after.Decide(c.Request) == c.After
		if !asSaid || c.Before.Effect == c.After.Effect {
			return fmt.Errorf("false change %+v", c)
		}
		found[transition{action: c.Action, before: c.Before.Effect, after: c.After.Effect}] = true
	}
	for _, r := range universe {
		want := transition{action: r.Action, before: bruteEffect(before, r), after: bruteEffect(after, r)}
		if want.before != want.after && !found[want] {
			return fmt.Errorf("missed %+v at %q", want, r)
		}
	}
	return nil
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
