package check

import (
	"cmp"
	"fmt"
	"slices"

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
	readings, unreadable := c.session.Readings(c.pinsOf(policy))
	// The setups that have passed stay, as an assertion may name an agent that only they have.
	var setups []*opencode.Setup
	for _, reading := range readings {
		if reading.Assumption == (session.Assumption{}) {
			result.Setups = append(result.Setups, inOtherGenerations(reading.Setups, result.Setups)...)
		}
		setups = append(setups, reading.Setups...)
		findings := analyzers.Enforce(setups, unreadable, policy)
		for _, f := range findings {
			explainAssumption(f, reading.Assumption, policy)
		}
		if len(findings) > 0 {
			return findings
		}
	}
	return nil
}

// pinsOf returns what a policy pins. What it leaves open is taken from the first of the others that pins it.
func (c *checker) pinsOf(policy *settings.Settings) session.Pins {
	pins := session.Pins{Host: policy.Host, Globals: policy.Globals, Base: c.options.Base}
	for _, other := range c.options.Policies {
		pins.Host = cmp.Or(pins.Host, other.Host)
		if pins.Globals == nil {
			pins.Globals = other.Globals
		}
	}
	return pins
}

// explainAssumption makes a finding say what it assumes, and how the policy can rule that out.
func explainAssumption(f *finding.Finding, assumption session.Assumption, policy *settings.Settings) {
	if assumption.If != "" {
		f.Message += ", if " + assumption.If
	}
	if assumption.Pin != "" {
		f.Advice = fmt.Sprintf("if that is not so, write %s in %s; else %s", assumption.Pin, policy.Name, f.Advice)
	}
}

// inOtherGenerations returns the setups of a generation that none of the checked ones has.
func inOtherGenerations(setups, checked []*opencode.Setup) []*opencode.Setup {
	return slices.DeleteFunc(slices.Clone(setups), func(s *opencode.Setup) bool {
		sameGeneration := func(other *opencode.Setup) bool { return other.Generation == s.Generation }
		return slices.ContainsFunc(checked, sameGeneration)
	})
}
