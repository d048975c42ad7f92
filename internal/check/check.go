// Package check runs the analyzers over the paths of a command line, and makes
// the fixes that were asked for.
package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"ocvet/analyzers"
	"ocvet/fixes"
	"ocvet/internal/access"
	"ocvet/internal/baseline"
	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/session"
	"ocvet/internal/settings"
	"ocvet/internal/workspace"
)

// Options say what to check.
type Options struct {
	session.Opener
	Paths []string
	Live  bool
	// Policy holds assertions that nothing in the repository can switch off.
	Policy   *settings.Settings
	Baseline *baseline.Baseline
	// Fix makes the safe fixes, and Unsafe the others too. With DryRun they are
	// worked out but not written.
	Fix, Unsafe, DryRun bool
}

// Result is what a check found and did.
type Result struct {
	Setups   []*opencode.Setup
	Findings []*finding.Finding
	// Baselined counts the findings that the baseline accepts.
	Baselined int
	// Top is the folder that paths start from in SARIF, diffs and baselines.
	Top  string
	Live bool

	Fixed   []*finding.Finding
	Changes []fixes.Change
	// Access is what the fixes change for agents.
	Access  []access.Change
	Backups []string
}

// Empty reports whether there was nothing to check.
func (r *Result) Empty() bool { return len(r.Setups) == 0 && len(r.Findings) == 0 }

// Run checks.
func Run(o Options) (*Result, error) {
	targets, err := o.targets()
	if err != nil {
		return nil, err
	}
	r := &Result{Live: o.Live}
	for _, t := range targets {
		v, err := t.open(o.Opener)
		if err != nil {
			return nil, err
		}
		r.Top = cmp.Or(r.Top, workspace.Top(t.root))
		if err := r.check(o, t, v); err != nil {
			return nil, err
		}
	}
	r.Findings = finding.Sorted(r.Findings)
	return r, nil
}

func (r *Result) check(o Options, t target, v *session.Session) error {
	setups, baselined := t.setups(v), 0
	analyse := func(setups []*opencode.Setup) []*finding.Finding {
		found := slices.DeleteFunc(analyzers.Run(setups, v.Unreadable, v.Settings), func(f *finding.Finding) bool {
			return !t.holds(f) || v.Settings.Excluded(f.At.File.Path)
		})
		all := len(found)
		found = o.Baseline.Filter(found, r.Top)
		baselined = all - len(found)
		return found
	}
	var findings []*finding.Finding
	if o.Fix && len(setups) > 0 {
		repair, err := r.repair(o, setups, analyse)
		if err != nil {
			return err
		}
		if findings = repair.Left; !o.DryRun && len(repair.Changes) > 0 {
			setups = repair.Setups
		}
	}
	if !o.Fix || o.DryRun {
		findings = analyse(setups)
		fixes.Start(setups...).Vet(findings)
	}
	if !o.DryRun {
		v.Installed.Remember()
	}
	r.Setups, r.Findings, r.Baselined = append(r.Setups, setups...), append(r.Findings, findings...), r.Baselined+baselined
	if o.Policy != nil {
		r.enforce(o, v, setups)
	}
	return nil
}

func (r *Result) repair(o Options, setups []*opencode.Setup, analyse func([]*opencode.Setup) []*finding.Finding) (fixes.Repair, error) {
	var repair fixes.Repair
	job := fixes.Job{Setups: setups, Plan: func(current []*opencode.Setup) *fixes.Draft {
		if setups, repair = current, fixes.Start(current...).Repair(analyse, o.Unsafe); o.DryRun {
			return nil
		}
		return repair.Draft
	}}
	receipt, err := fixes.NewWriter().Commit(job)
	if err != nil {
		return repair, fmt.Errorf("nothing was fixed: %w", err)
	}
	r.Fixed, r.Changes = append(r.Fixed, repair.Fixed...), append(r.Changes, repair.Changes...)
	r.Backups = append(r.Backups, slices.Sorted(maps.Values(receipt.Backups))...)
	if slices.ContainsFunc(repair.Fixed, func(f *finding.Finding) bool { return !f.Fix.Safe }) {
		pairs := make([]session.Pair, len(setups))
		for i, before := range setups {
			pairs[i] = session.Pair{Before: before, After: repair.Setups[i]}
		}
		r.Access = append(r.Access, access.Compare(pairs).Changes...)
	}
	return repair, nil
}

// Shown returns a path as output gives it.
func (r *Result) Shown(path string) string { return r.Setups[0].Tree().Shown(path) }
