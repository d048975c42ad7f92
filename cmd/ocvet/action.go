package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"ocvet/internal/check"
	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/pullrequest"
	"ocvet/internal/report"
	"ocvet/internal/session"
	"ocvet/internal/workspace"
)

// actionCommand is all that action.yml runs. Its inputs come from the
// environment, so no text of a workflow passes through a shell.
func (a *app) actionCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "github-action",
		Short:  "Run as the GitHub Action",
		Hidden: true,
		Args:   arguments(0, 0),
		RunE:   func(*cobra.Command, []string) error { return (&action{app: a}).run() },
	}
}

// action is one run of the GitHub Action.
type action struct {
	*app
	path, failOn string
	// sarifFile and category are empty until they are chosen, unless an input names them.
	sarifFile, category string
	policies            []string
	// change is nil unless the job runs for a pull request.
	change *pullrequest.Change
}

func (a *action) run() error {
	if err := a.readInputs(); err != nil {
		return err
	}
	a.opener.MayFetch = true
	dir, err := a.findChange()
	if err != nil {
		return err
	}
	result, err := a.check(dir)
	if err != nil {
		return err
	}
	review := a.review(dir)
	if err := a.writeSARIF(result); err != nil {
		return err
	}
	return errors.Join(a.writeOutputs(result, review), a.writeSummary(result, review), a.annotate(result))
}

func (a *action) readInputs() error {
	a.path = a.input("PATH", ".")
	for line := range strings.Lines(a.input("POLICY", "")) {
		a.policies = append(a.policies, strings.TrimSpace(line))
	}
	a.sarifFile = a.input("SARIF_FILE", "")
	a.category = a.input("CATEGORY", "")
	// Only action.yml acts on upload-sarif, and it would take a slip for false.
	upload := choice[string]{name: "upload-sarif", value: new(string), allowed: []string{"true", "false"}}
	err := cmp.Or(
		choice[string]{name: "fail-on", value: &a.failOn, allowed: failLevels}.Set(a.input("FAIL_ON", "warning")),
		choice[string]{name: "host", value: &a.host, allowed: hosts}.Set(a.input("HOST", "auto")),
		upload.Set(a.input("UPLOAD_SARIF", "false")),
	)
	if err != nil {
		return err
	}
	a.opener.Host = opencode.Named(a.host)
	a.global = a.input("GLOBAL", "")
	return cmp.Or(a.refuseLinks(a.global), a.openGlobal())
}

func (a *action) input(name, fallback string) string {
	return cmp.Or(a.opener.Getenv("OCVET_"+name), fallback)
}

// findChange looks for a pull request, and returns the folder that is read for the path input.
func (a *action) findChange() (string, error) {
	if err := a.refuseLinks(a.path); err != nil {
		return "", err
	}
	resolved, err := a.opener.FuturePath(a.path)
	if err != nil {
		return "", err
	}
	a.change, err = pullrequest.Find(a.opener, resolved)
	if err != nil {
		return "", err
	}
	resolved, err = a.opener.RealPath(a.path)
	return a.opener.FolderFor(resolved), err
}

// refuseLinks checks a path in the workspace, any part of which a pull request
// could have turned into a link to somewhere else.
func (a *action) refuseLinks(path string) error {
	top := a.opener.Abs(cmp.Or(a.opener.Getenv("GITHUB_WORKSPACE"), "."))
	fromTop, inside := workspace.Relative(top, a.opener.Abs(path))
	if !inside {
		return nil
	}
	for part := fromTop; part != "."; part = filepath.Dir(part) {
		if _, err := os.Readlink(filepath.Join(top, part)); err == nil {
			return fmt.Errorf("%s is a link; give the Action the path that it leads to", part)
		}
	}
	return nil
}

func (a *action) check(dir string) (*check.Result, error) {
	options := check.Options{Opener: a.opener, Paths: []string{a.path}, FailOn: finding.ParseLevel(a.failOn)}
	read := a.opener.ReadPolicy
	if a.change != nil {
		read = a.change.Policy
		options.Source = a.change.Proposed()
	}
	var err error
	options.Policies, err = readPolicies(a.policies, read)
	if err != nil {
		return nil, err
	}
	if a.change != nil && len(options.Policies) > 0 {
		options.Base = a.change.OpenBase(dir)
		defer options.Base.Close()
	}
	result, err := check.Run(options)
	if err != nil {
		return nil, err
	}
	a.exit = exitFor(result)
	if result.Empty() {
		a.exit = exitNothing
		why := cmp.Or(a.opener.WhyWithheld(a.path), fmt.Sprintf("%v in %s", session.ErrNothing, a.path))
		complain("nothing to check: " + why)
	}
	return result, nil
}

// review compares the checkout with the base of the pull request, if there is one.
func (a *action) review(dir string) report.Review {
	if a.change == nil {
		return report.Review{}
	}
	diff, err := a.change.Diff(dir)
	if err != nil {
		complain("access may have widened: " + err.Error())
	}
	return report.Review{Diff: diff, Err: err}
}
