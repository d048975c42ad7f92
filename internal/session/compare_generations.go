package session

import (
	"slices"

	"ocvet/internal/opencode"
)

// openChoices returns the generations that files leave open, the likeliest first.
// Keys of only one generation settle it. Keys of both, or of neither, do not.
// The caller drops any but the first if it refuses to start on the files.
func openChoices(dialects opencode.Dialects) []opencode.Choice {
	likeliest := dialects.Choose()
	if (dialects.V1.Key == "") != (dialects.V2.Key == "") {
		return []opencode.Choice{likeliest}
	}
	return []opencode.Choice{likeliest, otherThan(likeliest)}
}

func otherThan(choice opencode.Choice) opencode.Choice {
	other := OtherGeneration(choice.Generation)
	return opencode.Choice{Generation: other, Why: "the files leave it open", Guessed: true}
}

// OtherGeneration returns V2 for V1, and V1 for V2.
func OtherGeneration(generation *opencode.Generation) *opencode.Generation {
	if generation == opencode.V1 {
		return opencode.V2
	}
	return opencode.V1
}

// reading is the generation that each side is read as.
type reading struct{ before, after opencode.Choice }

func bothAs(choice opencode.Choice) reading { return reading{before: choice, after: choice} }

// generationClues is what one side says about its generation.
type generationClues struct {
	// declared is the host in its settings, or nil.
	declared *opencode.Generation
	dialects opencode.Dialects
}

func (c generationClues) silent() bool {
	return c.declared == nil && c.dialects.V1.Key == "" && c.dialects.V2.Key == ""
}

func (c generationClues) open() []opencode.Choice {
	if c.declared != nil {
		return []opencode.Choice{{Generation: c.declared, Why: "set in the settings"}}
	}
	return openChoices(c.dialects)
}

// readings returns the ways to read a change, the likeliest first. The old side's
// generation is always among them, so a change cannot pass by looking like the other.
func readings(was, now generationClues) []reading {
	if now.declared == nil {
		now.declared = was.declared
	}
	old := was.open()
	current := now.open()
	switch {
	case was.silent() && now.silent():
		// There are no rules that the generations could read differently.
		return []reading{bothAs(old[0])}
	case was.silent():
		return []reading{bothAs(current[0]), bothAs(otherThan(current[0]))}
	case changesGeneration(was, now):
		after := current[0]
		after.Why += ", and the old side is " + old[0].Generation.String()
		return []reading{{before: old[0], after: after}, bothAs(old[0])}
	case len(old) > 1 || len(current) > 1 && !now.silent():
		return []reading{bothAs(old[0]), bothAs(otherThan(old[0]))}
	default:
		return []reading{bothAs(old[0])}
	}
}

// changesGeneration reports whether the new side is meant for the other generation.
func changesGeneration(was, now generationClues) bool {
	old := was.open()[0].Generation
	if slices.ContainsFunc(now.open(), func(choice opencode.Choice) bool { return choice.Generation == old }) {
		return false
	}
	// V2 reads V1's keys too, so that only those are left is no step back.
	keepsV1Keys := old == opencode.V2 && now.declared == nil && was.dialects.V1.Key != ""
	return !keepsV1Keys
}
