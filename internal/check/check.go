// Package check runs the analyzers over sessions, and makes the fixes that were asked for.
package check

import (
	"sync"

	"golang.org/x/sync/errgroup"

	"ocvet/internal/baseline"
	"ocvet/internal/catalogue"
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
	// Edited is a file to check in place of the paths. It need not exist, if it has unsaved text.
	Edited string
	// Policies hold demands that nothing in the repository can switch off.
	Policies []*settings.Settings
	// Base is the repository before a change, or nil. It settles what a policy leaves open.
	Base     *session.Snapshot
	Baseline *baseline.Baseline
	// FailOn is the least level that fails the check. Zero stands for never.
	FailOn finding.Level
	// Fix makes the safe fixes, and Unsafe the others too. With DryRun they are
	// worked out but not written.
	Fix, Unsafe, DryRun bool
	// Progress, if not nil, is told how far a stage of the work on several repositories has come.
	Progress func(stage string, done, total int)
}

// Run opens and checks the paths, or this machine. Of several repositories, one
// that cannot be checked has its error in the result, and does not stop the others.
func Run(o Options) (*Result, error) {
	catalogue.Preload() // for the routes, once the files are read
	o.StacksSubfolder = true
	targets, err := o.targets()
	if err != nil {
		return nil, err
	}
	jobs := make([]*job, len(targets))
	for i, target := range targets {
		jobs[i] = &job{target: target}
	}
	o.forEach("Reading", jobs, func(j *job) { j.session, j.err = o.Open(j.target) })
	if err := o.checkPolicyTools(jobs); err != nil {
		return nil, err
	}
	top := o.Top(targets[0].Root)
	o.forEach("Checking", jobs, func(j *job) {
		c := &checker{options: o, session: j.session, top: top}
		j.result, j.err = c.run()
	})
	if len(jobs) == 1 {
		return jobs[0].result, jobs[0].err
	}
	return o.combine(jobs, top), nil
}

// job is the check of one target.
type job struct {
	target  session.Target
	session *session.Session
	result  *Result
	err     error
}

// forEach does a stage of each job that has not failed.
func (o Options) forEach(stage string, jobs []*job, do func(*job)) {
	var workers errgroup.Group
	workers.SetLimit(workspace.Workers())
	if o.Fix && !o.DryRun { // two targets may share a file
		workers.SetLimit(1)
	}
	var mu sync.Mutex
	done := 0
	for _, j := range jobs {
		workers.Go(func() error {
			if j.err == nil {
				do(j)
			}
			mu.Lock()
			defer mu.Unlock()
			done++
			if o.Progress != nil && len(jobs) > 1 {
				o.Progress(stage, done, len(jobs))
			}
			return nil
		})
	}
	_ = workers.Wait() // each job keeps its own error
}

// checkPolicyTools refuses a policy that names a custom tool which no repository has.
func (o Options) checkPolicyTools(jobs []*job) error {
	var setups []*opencode.Setup
	for _, j := range jobs {
		if j.err == nil {
			setups = append(setups, j.session.Setups...)
		}
	}
	for _, policy := range o.Policies {
		if err := policy.CheckTools(setups); err != nil {
			return err
		}
	}
	return nil
}

func (o Options) targets() ([]session.Target, error) {
	if o.Edited != "" {
		target, err := o.TargetFor(o.Edited)
		if o.Live {
			target.Root = o.Dir
			target.Live = true
		}
		return []session.Target{target}, err
	}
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
