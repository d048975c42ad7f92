package routes

import "ocvet/internal/opencode"

// mostRepeated is how many restrictions of a file, for each action and agent,
// are looked at again in each further setup that has the file. They show what
// that setup's own rules open, and the work stays in step with the files.
const mostRepeated = 12

// Survey returns the bypasses of the restrictions that a setup's files spell
// out. It returns none for agents that an earlier setup had too.
func (f *Finder) Survey(setup *opencode.Setup) []Bypass {
	setup = setup.Approved()
	if setup.Fatal() != nil {
		return nil
	}
	var bypasses []Bypass
	for _, agent := range setup.Agents {
		if !agent.Internal() && !f.surveyed[agent] {
			f.surveyed[agent] = true
			bypasses = append(bypasses, f.In(setup).bypassesOf(agent, f.worthSurveying())...)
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

// worthSurveying returns a filter for the restrictions of one agent.
func (f *Finder) worthSurveying() func(rule *opencode.Rule, action string) bool {
	repeated := map[string]int{}
	return func(rule *opencode.Rule, action string) bool {
		if !rule.Plain() || !f.surveyedLayers[rule.Layer] {
			return rule.Plain()
		}
		repeated[action]++
		return repeated[action] <= mostRepeated
	}
}

// CountBypassed returns how many written restrictions have a route, in all the
// setups that the finder has surveyed and in these.
func (f *Finder) CountBypassed(setups []*opencode.Setup) int {
	for _, setup := range setups {
		f.Survey(setup)
	}
	return len(f.bypassed)
}
