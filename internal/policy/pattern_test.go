package policy

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

// referenceMatch is the definition of matching, written as plainly as possible.
func referenceMatch(pattern, text string) bool {
	units := func(s string) []uint16 { return utf16.Encode([]rune(strings.ReplaceAll(s, `\`, "/"))) }
	var match func(p, t []uint16) bool
	match = func(p, t []uint16) bool {
		switch {
		case len(p) == 0:
			return len(t) == 0
		case len(t) == 0 && slices.Equal(p, []uint16{' ', '*'}):
			return true
		case p[0] == '*':
			return match(p[1:], t) || len(t) > 0 && match(p, t[1:])
		default:
			return len(t) > 0 && (p[0] == '?' || p[0] == t[0]) && match(p[1:], t[1:])
		}
	}
	return match(units(pattern), units(text))
}

func randomText(rng *rand.Rand, alphabet string, longest int) string {
	letters := []rune(alphabet)
	text := make([]rune, rng.IntN(longest+1))
	for i := range text {
		text[i] = letters[rng.IntN(len(letters))]
	}
	return string(text)
}

func TestMatchAgreesWithTheDefinition(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 100_000 {
		pattern := randomText(rng, "aa**? \\/[{,😀é\x00\ufffd", 5)
		text := randomText(rng, "aaa  \\/[{😀é\n\x00\ufffd", 5)
		if got, want := Compile(pattern).Match(text), referenceMatch(pattern, text); got != want {
			t.Fatalf("%q on %q: got %v, want %v", pattern, text, got, want)
		}
	}
}

func FuzzPattern(f *testing.F) {
	f.Add("git *", "git")
	f.Add("x??", "x😀")
	f.Add("a\x00*[\xff", "a\x00b[\xff")
	f.Fuzz(func(t *testing.T, pattern, text string) {
		if len(text) > 24 || strings.Count(pattern, "*") > 5 {
			t.Skip("too slow for the reference")
		}
		p := Compile(pattern)
		if got, want := p.Match(text), referenceMatch(pattern, text); got != want {
			t.Fatalf("%q on %q: got %v, want %v", pattern, text, got, want)
		}
		if !p.Match(p.Sample()) {
			t.Fatalf("%q does not match its sample %q", pattern, p.Sample())
		}
	})
}
