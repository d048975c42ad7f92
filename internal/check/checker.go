package check

import (
	"slices"

	"ocvet/analyzers"
	"ocvet/fixes"
	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/prove/routes"
	"ocvet/internal/session"
	"ocvet/internal/settings"
	"ocvet/internal/source"
)

// checker checks one session.
type checker struct {
	options Options
	session *session.Session
	// top is the folder that the baseline's paths start from.
	top string
}

func (c *checker) run() (*Result, error) {
	result, err := c.lintOrFix(c.session.ToCheck())
	if err != nil {
		return nil, err
	}
	if !c.options.DryRun {
		c.session.Installed.Remember()
	}
	if len(result.Changes) > 0 && !c.options.DryRun {
		c.session.Tree = c.session.Tree.Fresh() // the policies judge what was written
	}
	result.Bypassed = result.finder.CountBypassed(result.Setups)
	result.Accepted = c.accepted()
	c.enforce(result)
	result.Top = c.top
	result.FailOn = c.options.FailOn
	result.Findings = finding.Merged(finding.Sorted(result.Findings))
	return result, nil
}

// accepted returns the kinds of route that the assertions of the settings and the policies let pass.
func (c *checker) accepted() []routes.Kind {
	kinds := c.session.Settings.Accepted()
	for _, policy := range c.options.Policies {
		kinds = settings.UniteKinds(kinds, policy.Accepted())
	}
	return kinds
}

func (c *checker) lintOrFix(setups []*opencode.Setup) (*Result, error) {
	switch {
	case !c.options.Fix || len(setups) == 0:
		return c.lint(setups), nil
	case c.options.DryRun:
		return c.planFixes(setups), nil
	default:
		return c.fix(setups)
	}
}

// lint returns the findings, each with a fix only if the guard would let it through.
func (c *checker) lint(setups []*opencode.Setup) *Result {
	result := c.analyse(setups)
	fixes.Start(setups...).Vet(result.Findings)
	return result
}

// analyse returns the findings that are neither left out nor in the baseline.
func (c *checker) analyse(setups []*opencode.Setup) *Result {
	finder := routes.NewFinder()
	findings := analyzers.Run(setups, c.session.Unreadable, c.session.Settings, finder)
	findings = slices.DeleteFunc(findings, c.leavesOut)
	for _, f := range findings {
		c.dropBorrowedFixes(f)
	}
	found := len(findings)
	findings = c.options.Baseline.Filter(findings, c.top)
	return &Result{Setups: setups, Findings: findings, Baselined: found - len(findings), finder: finder}
}

// dropBorrowedFixes keeps a check of one project from editing the files that others share.
func (c *checker) dropBorrowedFixes(f *finding.Finding) {
	isBorrowed := func(edit source.Edit) bool { return c.session.Borrows(edit.File.Real) }
	for f.Fix != nil && slices.ContainsFunc(f.Fix.Edits, isBorrowed) {
		f.Fix = f.Fix.Fallback
	}
}

func (c *checker) leavesOut(f *finding.Finding) bool {
	return !touches(f, c.session.Target) || c.session.Settings.Excluded(f.At.File.Path) || c.isOnlyAbove(f)
}

// isOnlyAbove reports whether a finding is the affair of the projects above the folder that is checked.
func (c *checker) isOnlyAbove(f *finding.Finding) bool {
	isInside := func(related finding.Related) bool { return !c.session.Tree.IsAbove(related.At.File.Real) }
	isDemanded := f.Rule == "assertion-failed" || f.Rule == "unapproved-entry"
	return c.session.Tree.IsAbove(f.At.File.Real) && !isDemanded && !slices.ContainsFunc(f.Related, isInside)
}

// touches reports whether a finding, or the other end of its conflict, is in one of a target's files.
func touches(f *finding.Finding, target session.Target) bool {
	if target.Covers(f.At.File.Real) {
		return true
	}
	// An assertion is no party to what breaks it.
	return f.Rule != "assertion-failed" && slices.ContainsFunc(f.Related, func(related finding.Related) bool {
		return target.Covers(related.At.File.Real)
	})
}
