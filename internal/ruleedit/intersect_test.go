package ruleedit

import (
	"math/rand/v2"
	"slices"
	"testing"

	"ocvet/internal/policy"
	"ocvet/internal/scramble"
)

func TestIntersectionsReadAsPeopleWriteThem(t *testing.T) {
	for pair, want := range map[[2]string][]string{
		{"src/*", "*.env"}:      {"src/*.env"},
		{"git *", "*--force*"}:  {"git *--force*"},
		{"git *", "* --force*"}: {"git * --force*", "git --force*"},
		{"git *", "git push *"}: {"git push *"},
		{"git *", "rm *"}:       nil,
		{"é?", "?è"}:            {"éè"},
	} {
		got, ok := intersect(pair[0], pair[1])
		slices.Sort(got)
		if !ok || !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", pair, got, want)
		}
	}
}

func TestAnIntersectionMatchesWhatBothDo(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 7))
	text := func(parts ...string) string {
		var s string
		for range rng.IntN(5) {
			s += scramble.Pick(rng, parts...)
		}
		return s
	}
	for range 500 {
		a, b := text("a", "b", "*", "?"), text("a", "b", "*", "?")
		pieces, ok := intersect(a, b)
		for i := 0; ok && i < 30; i++ {
			probe := text("a", "b", "ab")
			matches := func(pattern string) bool { return policy.Compile(pattern).Match(probe) }
			if slices.ContainsFunc(pieces, matches) != (matches(a) && matches(b)) {
				t.Fatalf("%q and %q give %q, which is wrong about %q", a, b, pieces, probe)
			}
		}
	}
}
