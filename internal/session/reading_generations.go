package session

import (
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/workspace"
)

// generationPair is the generation that each side is read as.
type generationPair struct{ before, after opencode.Choice }

func bothAs(choice opencode.Choice) generationPair {
	return generationPair{before: choice, after: choice}
}

// generationClues is what one side says about its generation.
type generationClues struct {
	// likeliest is the generation that its settings name, else the one that its keys suggest.
	likeliest opencode.Choice
	// either is set if the other one could be meant as well.
	either bool
	// silent is set if nothing tells them apart.
	silent    bool
	hasV1Keys bool
}

// cluesIn looks at one side, unless the settings of one of the snapshots declare a generation.
func cluesIn(loader *opencode.Loader, path *workspace.SearchPath, sides ...*Snapshot) generationClues {
	for _, side := range sides {
		if declared := side.Settings; declared.Host != nil {
			choice := opencode.Choice{Generation: declared.Host, Why: "set in the settings", At: declared.HostAt}
			return generationClues{likeliest: choice}
		}
	}
	dialects := loader.Dialects(path)
	clues := generationClues{likeliest: dialects.Choose(), hasV1Keys: dialects.V1.Key != ""}
	hasV2Keys := dialects.V2.Key != ""
	clues.silent = !clues.hasV1Keys && !hasV2Keys
	clues.either = clues.hasV1Keys && hasV2Keys && slices.Contains(loader.OpenGenerations(path), opencode.V1)
	return clues
}

// openGenerations returns the ways to read a change, the likeliest first. The old side's
// generation is always among them, so a change cannot pass by looking like the other.
func openGenerations(was, now generationClues) []generationPair {
	old := was.likeliest
	switch {
	case was.silent:
		return []generationPair{bothAs(now.likeliest), bothAs(otherThan(now.likeliest))}
	case changesGeneration(was, now):
		current := now.likeliest
		current.Why += ", and the old side is " + old.Generation.String()
		return []generationPair{{before: old, after: current}, bothAs(old)}
	case was.either || now.either:
		return []generationPair{bothAs(old), bothAs(otherThan(old))}
	default:
		return []generationPair{bothAs(old)}
	}
}

// changesGeneration reports whether the new side is meant for the other generation alone.
func changesGeneration(was, now generationClues) bool {
	if now.silent || now.either || now.likeliest.Generation == was.likeliest.Generation {
		return false
	}
	// V2 reads V1's keys too, so that only those are left is no step back.
	keepsV1Keys := was.hasV1Keys && now.likeliest.Generation == opencode.V1 && now.likeliest.Guessed
	return !keepsV1Keys
}

func otherThan(choice opencode.Choice) opencode.Choice {
	return opencode.Choice{Generation: choice.Generation.Other(), Why: "the files leave it open", Guessed: true}
}

// opensMoreOnV2 reports whether a setup that only seems to be V1's has an allow or an ask that only V2 obeys.
func opensMoreOnV2(s *opencode.Setup) bool {
	onlyV2Obeys := func(r *opencode.Rule) bool {
		return r.Effect != policy.Deny && (s.Generation.Misnamed[r.Action] != "" || s.IsUnseenPath(r))
	}
	return s.Guessed && s.Generation == opencode.V1 && slices.ContainsFunc(s.Layers, func(layer *opencode.Layer) bool {
		return slices.ContainsFunc(layer.Rules, onlyV2Obeys)
	})
}
