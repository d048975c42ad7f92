// Package check runs the analyzers over sessions, and makes the fixes that were asked for.
package check

import (
	"slices"

	"ocvet/analyzers"
	"ocvet/fixes"
	"ocvet/internal/baseline"
	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/prove/routes"
	"ocvet/internal/session"
	"ocvet/internal/settings"
	"ocvet/internal/source"
)

// Options say what to check.
type Options struct {
	session.Opener
	Paths []string
	Live  bool
	// Policies hold demands that nothing in the repository can switch off.
	Policies []*settings.Settings
	// Base is the repository before a change, or nil. It settles what a policy leaves open.
	Base     *session.Session
	Baseline *baseline.Baseline
	// Fix makes the safe fixes, and Unsafe the others too. With DryRun they are
	// worked out but not written.
	Fix, Unsafe, DryRun bool
}

// Run opens and checks the paths, or this machine.
func Run(o Options) (*Result, error) {
	sessions, err := o.open()
	if err != nil {
		return nil, err
	}
	all := &Result{Top: o.Top(sessions[0].Target.Root)}
	for _, s := range sessions {
		c := &checker{options: o, session: s, top: all.Top}
		result, err := c.run()
		if err != nil {
			return nil, err
		}
		all.add(result)
	}
	all.Findings = finding.Sorted(all.Findings)
	return all, nil
}

func (o Options) open() ([]*session.Session, error) {
	targets, err := o.targets()
	if err != nil {
		return nil, err
	}
	var sessions []*session.Session
	var setups []*opencode.Setup
	for _, target := range targets {
		s, err := o.Open(target)
		if err != nil {
			return nil, err
		}
		sessions = append(sessions, s)
		setups = append(setups, s.Setups...)
	}
	for _, policy := range o.Policies {
		if err := policy.CheckTools(setups); err != nil {
			return nil, err
		}
	}
	return sessions, nil
}

func (o Options) targets() ([]session.Target, error) {
	if o.Live {
		return []session.Target{o.LiveTarget()}, nil
	}
	return o.Targets(o.Paths)
}

// Session checks a session that is already open, as Run would with no options. It writes nothing.
func Session(s *session.Session) *Result {
	c := &checker{session: s}
	result := c.lint(s.ToCheck())
	result.Findings = finding.Merged(result.Findings)
	return result
}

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
	c.enforce(result)
	result.Findings = finding.Merged(finding.Sorted(result.Findings))
	return result, nil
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
	findings := analyzers.Run(setups, c.session.Unreadable, c.session.Settings, routes.NewFinder())
	findings = slices.DeleteFunc(findings, c.leavesOut)
	for _, f := range findings {
		c.dropBorrowedFixes(f)
	}
	found := len(findings)
	findings = c.options.Baseline.Filter(findings, c.top)
	return &Result{Setups: setups, Findings: findings, Baselined: found - len(findings)}
}

// dropBorrowedFixes keeps a check of one project from editing the global folder that others share.
func (c *checker) dropBorrowedFixes(f *finding.Finding) {
	isBorrowed := func(edit source.Edit) bool { return c.session.Borrows(edit.File.Real) }
	for f.Fix != nil && slices.ContainsFunc(f.Fix.Edits, isBorrowed) {
		f.Fix = f.Fix.Fallback
	}
}

func (c *checker) leavesOut(f *finding.Finding) bool {
	return !touches(f, c.session.Target) || c.session.Settings.Excluded(f.At.File.Path)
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
