package check

import (
	"slices"

	"ocvet/fixes"
	"ocvet/internal/access"
	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/prove/routes"
)

// Result is what a check found and did.
type Result struct {
	Setups   []*opencode.Setup
	Findings []*finding.Finding
	// Baselined counts the findings that the baseline accepts.
	Baselined int
	// Bypassed counts the written restrictions that have a known route.
	Bypassed int
	// Accepted are the kinds of route that some assertion lets pass.
	Accepted []routes.Kind
	// Top is the folder that paths start from in SARIF, diffs and baselines.
	Top string
	// FailOn is the least level that fails the check. Zero stands for never.
	FailOn finding.Level
	// HasPolicy is set if several repositories were judged by a policy.
	HasPolicy bool
	// Repositories holds what each one gave, if several were checked.
	Repositories []*Repository

	Fixed   []*finding.Finding
	Changes []fixes.Change
	// Access is what the fixes change for agents.
	Access  []access.Change
	Backups []string

	// finder holds the routes that the analysis has found.
	finder *routes.Finder
}

// Empty reports whether there was nothing to check.
func (r *Result) Empty() bool {
	return len(r.Setups) == 0 && len(r.Findings) == 0 && !r.Troubled()
}

// Shown returns a path as output gives it.
func (r *Result) Shown(path string) string { return r.Setups[0].Tree().Shown(path) }

// Fails reports whether a finding is bad enough to fail the check.
func (r *Result) Fails() bool {
	fails := func(f *finding.Finding) bool { return f.Level >= r.FailOn }
	return r.FailOn != 0 && slices.ContainsFunc(r.Findings, fails)
}

// AcceptAll leaves only the findings that no baseline can hide, and counts the others as in the baseline.
func (r *Result) AcceptAll() {
	r.Baselined = 0
	r.Findings = slices.DeleteFunc(r.Findings, func(f *finding.Finding) bool {
		if !f.Enforced {
			r.Baselined += max(len(f.Members), 1)
		}
		return !f.Enforced
	})
	for _, repository := range r.Repositories {
		repository.AcceptAll()
	}
}
