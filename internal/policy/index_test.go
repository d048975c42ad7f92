package policy

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestOverlappingHoldsEveryRuleThatDecides(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	for round := range 400 {
		l := randomList(rng, []int{12, 12, 12, 600}[round%4])
		scope := randomScope(rng)
		got := l.Overlapping(scope)
		isApart := func(i int) bool { return !l.Rules[i].MayOverlap(scope) }
		if !slices.IsSorted(got) || slices.ContainsFunc(got, isApart) {
			t.Fatalf("round %d: got %v", round, got)
		}
		for _, r := range universe {
			if !scope.Contains(r) {
				continue
			}
			if i := bruteLast(l, r); i != NoRule && !slices.Contains(got, i) {
				t.Fatalf("round %d: rule %d decides %s, but is not in %v", round, i, r, got)
			}
		}
	}
}

func TestInsideHoldsEveryCoveredRule(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 7))
	covered := 0
	for round := range 100 {
		rules := make([]Rule, rng.IntN(200))
		for i := range rules {
			// No two are the same, since a rule that comes again may be left out.
			rules[i] = Rule{Scope: NewScope("a", fmt.Sprint(randomText(rng, "abc **?", 5), i, "*")), Effect: Deny}
		}
		scope := NewScope("a", "*"+randomText(rng, "aabc *?", 3)+"*")
		got := NewList(rules).Inside(scope, 1)
		for i := 2; i < len(rules); i++ {
			_, escapes := NewProver().FindAny(Within(rules[i].Scope).And(Outside(scope)))
			if escapes != No {
				continue
			}
			covered++
			if !slices.Contains(got, i) {
				t.Fatalf("round %d: rule %d is not in %v", round, i, got)
			}
		}
	}
	if covered == 0 {
		t.Fatal("no covered rule was generated")
	}
}

func TestLastAgreesWithAScan(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(6, 6))
	for round := range 1000 {
		rules := make([]Rule, rng.IntN(80))
		for i := range rules {
			pattern := randomText(rng, "aaabbbé  ***?", 9)
			rules[i] = Rule{Scope: NewScope(randomScope(rng).Action.String(), pattern), Effect: Deny}
			if rng.IntN(10) == 0 {
				rules[i].Scope = NewJointScope("a:" + pattern)
			}
		}
		start := rng.IntN(len(rules) + 1)
		middle := NewList(rules[start : start+rng.IntN(len(rules)-start+1)])
		for _, l := range []*List{NewList(rules), NewSharingList(rules, []Stretch{{Start: start, List: middle}})} {
			for range 30 {
				r := Request{Action: randomText(rng, "aab", 2), Resource: randomText(rng, "aabbé ", 12)}
				after := rng.IntN(len(rules)/2+1) - 1
				want := bruteLast(l, r)
				if want <= after {
					want = NoRule
				}
				if got := l.last(r, after, nil); got != want {
					t.Fatalf("round %d: %s gets rule %d, not %d", round, r, got, want)
				}
			}
		}
	}
}

func TestADecisionDoesNotTryEveryRule(t *testing.T) {
	for _, shape := range []string{"git sub%d *", "**/dir%d/*", "*.ext%d", "* --flag%d *", "git * --flag%d *"} {
		var rules []string
		for n := range 5000 {
			rules = append(rules, "deny "+fmt.Sprintf(shape, n))
		}
		l := shellList(rules...)
		const allowance = 300
		if got := l.last(l.Rules[7].Sample(), NoRule, &meter{left: allowance}); got != 7 {
			t.Errorf("%q: got rule %d", shape, got)
		}
	}
}

func TestIgnoringCase(t *testing.T) {
	l := NewList([]Rule{
		{Scope: NewScope("read", "C:/Users/*/Secrets/*").IgnoringCase(), Effect: Deny},
		{Scope: NewScope("Shell", "Git Push *").IgnoringCase(), Effect: Deny},
		{Scope: NewScope("shell", "GIT *").IgnoringCase(), Effect: Allow},
	})
	request := Request{Action: "READ", Resource: `c:\users\pat\SECRETS\key`}
	if l.Last(request) != 0 || !l.Rules[0].Contains(request) {
		t.Errorf("the deny misses %s", request)
	}
	if got := NewProver().Coverage(l, 1); got.Covered != Yes || got.Winner != 2 {
		t.Errorf("the allow does not cover the deny: %+v", got)
	}
	if got := l.Rules[0].Resource.String(); got != "C:/Users/*/Secrets/*" {
		t.Errorf("the pattern is shown as %q", got)
	}
}
