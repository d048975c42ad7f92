package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"ocvet/analyzers"
	"ocvet/internal/access"
	"ocvet/internal/check"
	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/pullrequest"
	"ocvet/internal/report"
	"ocvet/internal/session"
	"ocvet/internal/workspace"
)

var _ = register((*app).actionCommand)

// actionCommand is all that action.yml runs. Its inputs come from the
// environment, so no text of a workflow passes through a shell.
func (a *app) actionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "github-action", Short: "Run as the GitHub Action", Hidden: true, Args: arguments(0, 0),
		RunE: func(*cobra.Command, []string) error { return a.action() },
	}
}

func (a *app) action() error {
	path, failOn, generation := cmp.Or(os.Getenv("OCVET_PATH"), "."), cmp.Or(os.Getenv("OCVET_FAIL_ON"), "warning"), cmp.Or(os.Getenv("OCVET_HOST"), "auto")
	upload := cmp.Or(os.Getenv("OCVET_UPLOAD_SARIF"), "false")
	if err := cmp.Or(oneOf("fail-on", failOn, failLevels...), oneOf("host", generation, "v1", "v2", "auto"), oneOf("upload-sarif", upload, "true", "false")); err != nil {
		return err
	}
	a.opener.Host = opencode.Named(generation)
	dir, err := checkedFolder(path)
	if err != nil {
		return err
	}
	base := pullrequest.Base(cmp.Or(workspace.GitRoot(dir), dir), os.Getenv)
	options := check.Options{Opener: a.opener, Paths: []string{path}}
	if file := os.Getenv("OCVET_POLICY"); file != "" {
		if options.Policy, err = base.Policy(file, a.opener.RuleIDs); err != nil {
			return err
		}
	}
	result, err := check.Run(options)
	if err != nil {
		return err
	}
	if a.exit = exitFor(result, failOn); result.Empty() {
		a.exit = exitNothing
		complain(fmt.Sprintf("nothing to check: %v in %s", session.ErrNothing, path))
	}
	var changes *access.Diff
	var diffErr error
	if base != nil {
		if changes, diffErr = base.Diff(a.opener, dir); diffErr != nil {
			complain("access may have widened: " + diffErr.Error())
		}
	}
	sarifFile, err := filepath.Abs(cmp.Or(os.Getenv("OCVET_SARIF_FILE"), filepath.Join(cmp.Or(os.Getenv("RUNNER_TEMP"), os.TempDir()), "ocvet.sarif")))
	if err != nil {
		return err
	}
	if err := writeSARIF(sarifFile, result); err != nil {
		return err
	}
	widened := diffErr != nil || changes != nil && changes.Widened()
	return errors.Join(writeOutputs(sarifFile, result, widened), writeSummary(result, changes, diffErr),
		a.print(func(p *report.Printer) error {
			if p.Annotations(result.Findings, result.Top, failOn == "note"); !result.Empty() {
				p.Summary(result, true)
			}
			return nil
		}))
}

// checkedFolder returns the folder that is read for the path input.
func checkedFolder(path string) (string, error) {
	resolved, err := workspace.RealPath(path)
	if err != nil {
		return "", err
	}
	if err := refuseLinks(path); err != nil {
		return "", err
	}
	return workspace.FolderFor(resolved), nil
}

// refuseLinks checks a path in the workspace, any part of which a pull request
// could have turned into a link to somewhere else.
func refuseLinks(path string) error {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	top, err := filepath.Abs(cmp.Or(os.Getenv("GITHUB_WORKSPACE"), "."))
	if err != nil {
		return err
	}
	for part, inside := workspace.Relative(top, absolute); inside && part != "."; part = filepath.Dir(part) {
		if _, err := os.Readlink(filepath.Join(top, part)); err == nil {
			return fmt.Errorf("%s is a link; give the Action the path that it leads to", part)
		}
	}
	return nil
}

func writeSARIF(path string, result *check.Result) error {
	if err := refuseLinks(path); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return printTo(path, os.O_TRUNC, func(p *report.Printer) error {
		return p.SARIF(result.Findings, analyzers.Rules(), result.Top, currentVersion())
	})
}

func writeOutputs(sarifFile string, result *check.Result, widened bool) error {
	return printTo(cmp.Or(os.Getenv("GITHUB_OUTPUT"), os.DevNull), os.O_APPEND, func(p *report.Printer) error {
		for _, level := range []finding.Level{finding.Error, finding.Warning, finding.Note} {
			p.Line(fmt.Sprintf("%ss=%d", level, finding.Count(result.Findings, level)))
		}
		p.Line(fmt.Sprintf("widened=%t", widened))
		p.Line("sarif-file=" + sarifFile)
		return nil
	})
}

func writeSummary(result *check.Result, changes *access.Diff, diffErr error) error {
	return printTo(cmp.Or(os.Getenv("GITHUB_STEP_SUMMARY"), os.DevNull), os.O_APPEND, func(p *report.Printer) error {
		p.JobSummary(result, changes, diffErr)
		return nil
	})
}
