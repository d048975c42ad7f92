package policy

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

// checkChanges wants each change to be real, and one for each kind that there is.
func checkChanges(before, after Access, changes []Change) error {
	transitionOf := func(r Request) transition {
		return transition{action: r.Action, before: bruteEffect(before, r), after: bruteEffect(after, r)}
	}
	found := map[transition]bool{}
	for _, c := range changes {
		claimed := transition{action: c.Action, before: c.Before.Effect, after: c.After.Effect}
		asSaid := before.Decide(c.Request) == c.Before && after.Decide(c.Request) == c.After
		if !asSaid || claimed.before == claimed.after || claimed != transitionOf(c.Request) {
			return fmt.Errorf("false change %+v", c)
		}
		found[claimed] = true
	}
	for _, r := range universe {
		if want := transitionOf(r); want.before != want.after && !found[want] {
			return fmt.Errorf("missed %+v at %q", want, r)
		}
	}
	return nil
}

// mutate makes a small change, as a commit would.
func mutate(rng *rand.Rand, a Access) Access {
	rules := slices.Clone(a.Rules.Rules)
	switch at := rng.IntN(len(rules) + 1); {
	case rng.IntN(4) == 0:
		a.Gates = randomAccess(rng).Gates
	case at == len(rules) || rng.IntN(3) == 0:
		rules = slices.Insert(rules, at, randomList(rng, 2).Rules...)
	case rng.IntN(2) == 0:
		rules = slices.Delete(rules, at, at+1)
	default:
		rng.Shuffle(len(rules), func(i, j int) { rules[i], rules[j] = rules[j], rules[i] })
	}
	a.Rules = NewList(rules)
	return a
}

func TestDiffAgreesWithBruteForce(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(4, 4))
	for round := range 3000 {
		before := randomAccess(rng)
		after := mutate(rng, before)
		options := DiffOptions{Actions: []string{"a", "b", "ab", "c"}, Brief: round%2 == 0}
		changes, decided := NewProver().Diff(before, after, options)
		if !decided {
			t.Fatalf("round %d: undecided", round)
		}
		if err := checkChanges(before, after, changes); err != nil {
			t.Fatalf("round %d: %v", round, err)
		}
	}
}

// rewrite changes some effects of a list, and adds, removes and moves a few rules.
func rewrite(rng *rand.Rand, rules []Rule) []Rule {
	rules = slices.Clone(rules)
	for i := range rules {
		switch rng.IntN(16) {
		case 0, 1:
			rules[i].Effect = Effects[rng.IntN(3)]
		case 2:
			rules[i].Scope = randomScope(rng)
		case 3:
			other := rng.IntN(len(rules))
			rules[i], rules[other] = rules[other], rules[i]
		}
	}
	return rules
}

func TestADiffOfLongListsAgreesWithBruteForce(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(8, 8))
	for round := range 300 {
		rules := make([]Rule, 1+rng.IntN(120))
		for i := range rules {
			// Few of these cover many others, so most of the list stays alive.
			pattern := randomText(rng, "ab *", 2) + randomText(rng, "ab*?", 2) + string("ab "[rng.IntN(3)])
			rules[i] = Rule{Scope: NewScope("a", pattern), Effect: Effects[rng.IntN(3)]}
		}
		before := Access{Rules: NewList(rules), Unmatched: Ask}
		after := before.with(rewrite(rng, rules))
		changes, decided := NewProver().Diff(before, after, DiffOptions{Actions: []string{"a", "b", "ab", "c"}})
		if err := checkChanges(before, after, changes); err != nil || !decided {
			t.Fatalf("round %d: %v; decided: %t", round, err, decided)
		}
		for _, r := range universe {
			was := before.Decide(r)
			now := after.Decide(r)
			widens := now.Effect.Weaker(was.Effect)
			blamesEither := func(c Change) bool { return c.Widens() == widens && (c.Before == was || c.After == now) }
			if was.Effect != now.Effect && !slices.ContainsFunc(changes, blamesEither) {
				t.Fatalf("round %d: neither rule behind the change of %s has an example", round, r)
			}
		}
	}
}

func TestTheWorkOfADiffGrowsWithTheRules(t *testing.T) {
	for _, shape := range []string{"git sub%d *", "**/dir%d/*", "*.ext%d", "* --flag%d *"} {
		for name, edit := range map[string]func(n int) (int, Effect){
			"a tenth changed": func(n int) (int, Effect) { return n, Effects[(n+max(1-n%10, 0))%3] },
			"unrelated":       func(n int) (int, Effect) { return -n, Effects[n%3] },
		} {
			work := func(count int) int {
				var before, after []string
				for n := 1; n <= count; n++ {
					number, effect := edit(n)
					before = append(before, fmt.Sprintf("%s "+shape, Effects[n%3], n))
					after = append(after, fmt.Sprintf("%s "+shape, effect, number))
				}
				p := NewProver()
				p.Diff(Access{Rules: shellList(before...), Unmatched: Ask},
					Access{Rules: shellList(after...), Unmatched: Ask}, DiffOptions{})
				return runBudget + scopeBudget*len(p.byKey) - p.run.left
			}
			if few, many := work(200), work(2000); many > 13*few {
				t.Errorf("%q, %s: %d steps become %d", shape, name, few, many)
			}
		}
	}
}
