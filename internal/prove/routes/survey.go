package routes

import (
	"slices"

	"ocvet/internal/catalogue"
	"ocvet/internal/opencode"
)

// Survey returns the bypasses of the restrictions that a setup's files spell
// out. It returns none if an earlier setup had the very same agents.
func (f *Finder) Survey(setup *opencode.Setup) []Bypass {
	setup = setup.Approved()
	isNew := func(agent *opencode.Agent) bool { return !f.surveyed[agent] }
	if setup.Fatal() != nil || !slices.ContainsFunc(setup.Agents, isNew) {
		return nil
	}
	var bypasses []Bypass
	for _, agent := range setup.Agents {
		f.surveyed[agent] = true
		if !agent.Internal() {
			bypasses = append(bypasses, f.In(setup).bypassesOf(agent, newBrisk(f))...)
		}
	}
	for _, bypass := range bypasses {
		f.bypassed[bypass.Rule.At()] = true
	}
	for _, layer := range setup.Layers {
		f.surveyedLayers[layer] = true
	}
	return bypasses
}

// CountBypassed returns how many written restrictions have a route, in all the
// setups that the finder has surveyed and in these.
func (f *Finder) CountBypassed(setups []*opencode.Setup) int {
	for _, setup := range setups {
		f.Survey(setup)
	}
	return len(f.bypassed)
}

// These keep a survey's work in step with the size of the files.
const (
	// mostThorough is how many restrictions of a sort get all their routes.
	// They show every rule that opens one, so for the rest any route will do.
	mostThorough = 4
	// mostRepeated is how many restrictions of a file, for each action, are
	// looked at again in each further setup that has the file.
	mostRepeated = 8
)

// brisk is the effort of a survey, for one agent.
type brisk struct {
	finder   *Finder
	repeated map[string]int
	searched map[sort]int
}

// sort is what the targets have in common that the same commands get.
type sort struct {
	effect       catalogue.Effect
	isBelowStart bool
}

func newBrisk(f *Finder) brisk {
	return brisk{finder: f, repeated: map[string]int{}, searched: map[sort]int{}}
}

func (b brisk) wants(rule *opencode.Rule, action string) bool {
	if !rule.Plain() || !b.finder.surveyedLayers[rule.Layer] {
		return rule.Plain()
	}
	b.repeated[action]++
	return b.repeated[action] <= mostRepeated
}

func (b brisk) wantsAll(g *goal) bool {
	key := sort{effect: g.effect, isBelowStart: g.isBelowStart()}
	b.searched[key]++
	return b.searched[key] <= mostThorough
}
