package check

import (
	"fmt"
	"slices"
	"strings"

	"ocvet/analyzers"
	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/session"
	"ocvet/internal/settings"
)

// enforce adds to a result the findings of the policies.
func (c *checker) enforce(result *Result) {
	var findings []*finding.Finding
	for _, policy := range c.options.Policies {
		if c.session.Target.Live {
			findings = append(findings, analyzers.Enforce(result.Setups, nil, policy)...)
		} else {
			findings = append(findings, c.enforceOnReadings(policy, result)...)
		}
	}
	// The policies' findings come first, so that each stands for the same one from the settings.
	result.Findings = append(findings, result.Findings...)
}

// enforceOnReadings returns the findings of the first reading that fails, since the others would mostly repeat them.
func (c *checker) enforceOnReadings(policy *settings.Settings, result *Result) []*finding.Finding {
	pins := session.PinsOf(policy, c.options.Policies)
	pins.Base = c.options.Base
	// The setups that have passed stay, as an assertion may name an agent that only they have.
	var setups []*opencode.Setup
	for reading := range c.session.Readings(pins) {
		if len(reading.Guesses) == 0 {
			result.Setups = append(result.Setups, inOtherGenerations(reading.Setups, result.Setups)...)
		}
		setups = append(setups, reading.Setups...)
		findings := analyzers.Enforce(setups, reading.Unreadable, policy)
		for _, f := range findings {
			explainGuesses(f, reading.Guesses, policy)
		}
		if len(findings) > 0 {
			return findings
		}
	}
	return nil
}

// explainGuesses makes a finding say what it assumes, and how the policy can rule that out.
func explainGuesses(f *finding.Finding, guesses []session.Guess, policy *settings.Settings) {
	var conditions, pins []string
	for _, guess := range guesses {
		conditions = append(conditions, guess.If)
		if guess.Pin != "" {
			pins = append(pins, guess.Pin)
		}
	}
	if len(conditions) > 0 {
		f.Message += ", if " + strings.Join(conditions, " and ")
	}
	if len(pins) > 0 {
		lines := strings.Join(pins, " or ")
		f.Advice = fmt.Sprintf("if that is not so, write %s in %s; else %s", lines, policy.Name, f.Advice)
	}
}

// inOtherGenerations returns the setups of a generation that none of the checked ones has.
func inOtherGenerations(setups, checked []*opencode.Setup) []*opencode.Setup {
	return slices.DeleteFunc(slices.Clone(setups), func(s *opencode.Setup) bool {
		sameGeneration := func(other *opencode.Setup) bool { return other.Generation == s.Generation }
		return slices.ContainsFunc(checked, sameGeneration)
	})
}
