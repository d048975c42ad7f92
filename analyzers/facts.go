package analyzers

import (
	"ocvet/internal/opencode"
	"ocvet/internal/source"
)

// Cause says a fact in the words of the rule that reports it.
func Cause(fact opencode.Fact) string { return fact.(*opencode.Drop).Cause }

// Caveat is a reason that a setup's answers are other than its files suggest.
type Caveat struct {
	At   source.Span
	Text string
}

// Caveats lists what OpenCode drops with restrictions in it, and what cannot be seen.
func Caveats(s *opencode.Setup) []Caveat {
	var caveats []Caveat
	unseen := map[*source.File]bool{}
	for _, drop := range s.Drops {
		cause := drop.Cause
		switch {
		case drop.Kind == opencode.Unseen && (unseen[drop.At.File] || drop.Quiet && !drop.Gap):
			continue
		case drop.Kind == opencode.Unseen || drop.Kind == opencode.Unreadable:
			unseen[drop.At.File] = true
			cause = "not seen in full: " + cause
		case !drop.Fatal && drop.Lost == 0 && !drop.Gap && drop.Kind != opencode.DroppedFile:
			continue
		}
		caveats = append(caveats, Caveat{At: drop.At, Text: cause})
	}
	return caveats
}
