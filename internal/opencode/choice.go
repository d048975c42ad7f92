package opencode

import (
	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// Choice is a generation and the reason that it was picked.
type Choice struct {
	// Generation is nil in a choice that leaves it to each setup's dialect.
	Generation *Generation
	Why        string
	// Guessed is set if nothing but the files told which generation runs.
	Guessed bool
	// At is the setting that names it, if one does.
	At source.Span
}

// Choose picks V1 for files written only in its dialect, and V2 for all others.
func (d Dialects) Choose() Choice {
	choice := Choice{Generation: V2, Guessed: true}
	switch {
	case d.V1.Key != "" && d.V2.Key == "":
		choice.Generation = V1
		choice.Why = "only V1's keys are used"
	case d.V1.Key != "":
		choice.Why = "V1's and V2's keys are both used"
	case d.V2.Key != "":
		choice.Why = "V2's keys are used"
	default:
		choice.Why = "no key is particular to V1"
	}
	return choice
}

// HasNoSign reports whether V2 was taken only because nothing tells the generation.
func (s *Setup) HasNoSign() bool {
	return s.Guessed && s.Dialects.V1.Key == "" && s.Dialects.V2.Key == ""
}

// OpenGenerations returns the generations that the files leave open, the likelier
// first. V2 reads any files. V1 is ruled out if they are in V2's dialect alone, or
// it would refuse a V2 key in them.
func (l *Loader) OpenGenerations(search *workspace.SearchPath) []*Generation {
	dialects := l.Dialects(search)
	if dialects.Choose().Generation == V1 {
		return []*Generation{V1, V2}
	}
	if dialects.V1.Key == "" && dialects.V2.Key != "" {
		return []*Generation{V2}
	}
	for range FactsOf[*RefusedList](l.Load(search, Choice{Generation: V1})) {
		return []*Generation{V2}
	}
	return []*Generation{V2, V1}
}
