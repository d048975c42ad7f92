package check

import (
	"slices"

	"ocvet/analyzers"
	"ocvet/internal/opencode"
	"ocvet/internal/session"
	"ocvet/internal/settings"
)

// enforce adds to a result the findings of a policy.
func (c *checker) enforce(policy *settings.Settings, result *Result) {
	reading := session.Reading{Setups: result.Setups}
	if !c.session.Target.Live {
		reading = c.session.ReadingFor(policy)
	}
	// The policy's findings come first, so that each stands for the same one from the settings.
	result.Findings = append(analyzers.Enforce(reading.Setups, reading.Unreadable, policy), result.Findings...)
	result.Setups = append(result.Setups, inOtherGenerations(reading.Setups, result.Setups)...)
}

// inOtherGenerations returns the setups of a generation that none of the checked ones has.
func inOtherGenerations(setups, checked []*opencode.Setup) []*opencode.Setup {
	return slices.DeleteFunc(slices.Clone(setups), func(s *opencode.Setup) bool {
		sameGeneration := func(other *opencode.Setup) bool { return other.Generation == s.Generation }
		return slices.ContainsFunc(checked, sameGeneration)
	})
}
