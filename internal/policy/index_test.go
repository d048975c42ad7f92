package policy

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestOverlappingHoldsEveryRuleThatDecides(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	for round := range 1000 {
		l, scope := randomList(rng, 12), randomScope(rng)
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
