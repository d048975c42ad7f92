package check

import (
	"ocvet/fixes"
	"ocvet/internal/access"
	"ocvet/internal/finding"
	"ocvet/internal/opencode"
)

// Result is what a check found and did.
type Result struct {
	Setups   []*opencode.Setup
	Findings []*finding.Finding
	// Baselined counts the findings that the baseline accepts.
	Baselined int
	// Top is the folder that paths start from in SARIF, diffs and baselines.
	Top string

	Fixed   []*finding.Finding
	Changes []fixes.Change
	// Access is what the fixes change for agents.
	Access  []access.Change
	Backups []string
}

// Empty reports whether there was nothing to check.
func (r *Result) Empty() bool { return len(r.Setups) == 0 && len(r.Findings) == 0 }

// Shown returns a path as output gives it.
func (r *Result) Shown(path string) string { return r.Setups[0].Tree().Shown(path) }

func (r *Result) add(other *Result) {
	r.Setups = append(r.Setups, other.Setups...)
	r.Findings = append(r.Findings, other.Findings...)
	r.Baselined += other.Baselined
	r.Fixed = append(r.Fixed, other.Fixed...)
	r.Changes = append(r.Changes, other.Changes...)
	r.Access = append(r.Access, other.Access...)
	r.Backups = append(r.Backups, other.Backups...)
}
