package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"ocvet/internal/baseline"
	"ocvet/internal/check"
	"ocvet/internal/report"
	"ocvet/internal/session"
	"ocvet/internal/settings"
	"ocvet/internal/words"
)

var failLevels = []string{"error", "warning", "note", "never"}

// checkRun is one run of check, with its flags.
type checkRun struct {
	*app
	options                         check.Options
	failOn, baseline, writeBaseline string
	policies                        []string
	notes, allowEmpty, tracked      bool
}

func (a *app) checkCommand() *cobra.Command {
	r := &checkRun{app: a, failOn: "warning"}
	c := a.withFormats(&cobra.Command{
		Use:   "check [PATH...]",
		Short: "Lint the configs, agents and skills in a repository",
		Long: "Lint the configs, agents and skills under each PATH, by default the repository that you are in.\n" +
			"A file is checked within its setup.\n\n" + exitCodes,
		Example: `  ocvet check ~/dotfiles
  ocvet check --live --notes           what OpenCode would load here, notes too
  ocvet check --diff --unsafe-fixes    see every fix without making it
  ocvet check --format sarif --output ocvet.sarif`,
		SuggestFor: []string{"lint", "validate", "verify", "scan"},
		Args:       cobra.ArbitraryArgs,
		RunE:       func(_ *cobra.Command, paths []string) error { return r.run(paths) },
	}, "sarif", "github", "markdown", "short")
	a.withGlobal(c)
	r.addFlags(c)
	return c
}

func (r *checkRun) addFlags(c *cobra.Command) {
	flags := c.Flags()
	flags.BoolVar(&r.options.Live, "live", false, "check what OpenCode would load on this machine")
	flags.BoolVar(&r.tracked, "tracked", false, "leave out the files that git does not track")
	flags.Func("stdin-filename", "check standard input as the file at `PATH`", r.setEdited)
	addChoice(c, &r.failOn, "fail-on", "exit 1 at this `LEVEL`: error, warning, note or never", failLevels...)
	flags.BoolVar(&r.notes, "notes", false, "show notes, not only their count")
	flags.BoolVar(&r.allowEmpty, "allow-empty", false, "exit 0 if there is nothing to check")
	flags.BoolVar(&r.options.Fix, "fix", false, "make the fixes that change no decision")
	flags.BoolVar(&r.options.Unsafe, "unsafe-fixes", false,
		"make the fixes of --fix, and those that narrow access")
	flags.BoolVar(&r.options.DryRun, "diff", false, "print the fixes as a unified diff, and write nothing")
	flags.StringVar(&r.baseline, "baseline", "", "leave out the findings that `FILE` accepts")
	flags.StringVar(&r.writeBaseline, "write-baseline", "", "accept all current findings in `FILE`")
	flags.StringArrayVar(&r.policies, "policy", nil,
		"also judge the policy in `FILE`, which the repository cannot switch off; may be repeated")
}

func (r *checkRun) run(paths []string) error {
	if err := r.refuseClashes(paths); err != nil {
		return err
	}
	if err := r.completeOptions(paths); err != nil {
		return err
	}
	result, err := r.check()
	if err != nil {
		return err
	}
	r.warnOfMisnamedSettings()
	if result.Empty() {
		return r.nothingToCheck(result)
	}
	if r.writeBaseline != "" {
		if err := r.acceptAll(result); err != nil {
			return err
		}
	}
	r.exit = exitFor(result)
	if r.options.DryRun {
		return r.printPatch(result)
	}
	return r.printFindings(result)
}

// check shows its progress on a terminal, and names each repository that could not be checked.
func (r *checkRun) check() (*check.Result, error) {
	if isTerminal(os.Stderr) {
		r.options.Progress = showProgress
	}
	result, err := check.Run(r.options)
	if err != nil {
		return nil, err
	}
	for _, repository := range result.Repositories {
		if repository.Err != nil {
			complain(repository.Name + " was not checked: " + repository.Err.Error())
		}
	}
	return result, nil
}

// acceptAll writes a baseline, and leaves in the result only what no baseline can hide.
func (r *checkRun) acceptAll(result *check.Result) error {
	accepted := baseline.Of(result.Findings, result.Top)
	result.AcceptAll()
	return printTo(r.writeBaseline, os.O_TRUNC, func(p *report.Printer) error { return report.JSON(p, accepted) })
}

func exitFor(result *check.Result) int {
	switch {
	case result.Troubled():
		return exitTrouble
	case result.Fails():
		return exitFindings
	default:
		return exitClean
	}
}

func (r *checkRun) nothingToCheck(result *check.Result) error {
	complain("nothing to check: " + r.whyNothing())
	if !r.allowEmpty {
		r.exit = exitNothing
	}
	if r.format == "json" || r.format == "sarif" || r.format == "markdown" {
		return r.printFindings(result)
	}
	return nil
}

func (r *checkRun) whyNothing() string {
	if r.options.Live {
		return session.ErrNothing.Error() + " on this machine"
	}
	for _, path := range r.options.Paths {
		if why := r.opener.WhyWithheld(path); why != "" {
			return why
		}
	}
	why := fmt.Sprintf("%v in %s", session.ErrNothing, words.List(r.options.Paths))
	if r.allowEmpty {
		return why
	}
	return why + `; name an unusual folder under "global" in ` + settings.FileName
}
