package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"ocvet/analyzers"
	"ocvet/internal/check"
	"ocvet/internal/finding"
	"ocvet/internal/report"
)

// chooseNames gives each run in a job a SARIF file and a category of its own, since
// code scanning refuses a second upload in one category. The first run's are plain "ocvet".
func (a *action) chooseNames() error {
	temp := cmp.Or(a.opener.Getenv("RUNNER_TEMP"), os.TempDir())
	name, err := claimName(temp)
	a.sarifFile = a.opener.Abs(cmp.Or(a.sarifFile, filepath.Join(temp, name+".sarif")))
	a.category = cmp.Or(a.category, name)
	return err
}

// claimName makes the first SARIF file of a series that the job's folder lacks, and returns its name.
func claimName(temp string) (string, error) {
	name := "ocvet"
	for next := 2; ; next++ {
		file, err := os.OpenFile(filepath.Join(temp, name+".sarif"), os.O_CREATE|os.O_EXCL, 0o666)
		if err == nil {
			return name, file.Close()
		}
		if !errors.Is(err, fs.ErrExist) {
			return "", err
		}
		name = fmt.Sprintf("ocvet-%d", next)
	}
}

func (a *action) writeSARIF(result *check.Result) error {
	if err := a.chooseNames(); err != nil {
		return err
	}
	if err := a.refuseLinks(a.sarifFile); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(a.sarifFile), 0o755); err != nil {
		return err
	}
	return printTo(a.sarifFile, os.O_TRUNC, func(p *report.Printer) error {
		return p.SARIF(result.Findings, analyzers.Rules(), result.Top, currentVersion())
	})
}

func (a *action) writeOutputs(result *check.Result, review report.Review) error {
	return a.appendTo("GITHUB_OUTPUT", func(p *report.Printer) {
		for _, level := range []finding.Level{finding.Error, finding.Warning, finding.Note} {
			p.Line(fmt.Sprintf("%ss=%d", level, finding.Count(result.Findings, level)))
		}
		p.Line(fmt.Sprintf("widened=%t", review.MayWiden()))
		p.Line("sarif-file=" + a.sarifFile)
		p.Line("category=" + a.category)
	})
}

func (a *action) writeSummary(result *check.Result, review report.Review) error {
	return a.appendTo("GITHUB_STEP_SUMMARY", func(p *report.Printer) { p.JobSummary(result, review) })
}

// appendTo writes to the file that one of the runner's variables names.
func (a *action) appendTo(variable string, write func(*report.Printer)) error {
	return printTo(cmp.Or(a.opener.Getenv(variable), os.DevNull), os.O_APPEND, func(p *report.Printer) error {
		write(p)
		return nil
	})
}

func (a *action) annotate(result *check.Result) error {
	return a.print(func(p *report.Printer) error {
		p.Annotations(result.Findings, result.Top, a.failOn == "note")
		if !result.Empty() {
			p.Summary(result, true)
		}
		return nil
	})
}
