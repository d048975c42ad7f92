package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"ocvet/analyzers"
	"ocvet/internal/baseline"
	"ocvet/internal/check"
	"ocvet/internal/finding"
	"ocvet/internal/report"
	"ocvet/internal/session"
	"ocvet/internal/settings"
	"ocvet/internal/words"
	"ocvet/internal/workspace"
)

var _ = register((*app).checkCommand)

const exitCodes = "Exit codes: 0 clean, 1 findings or a refusal, 2 wrong usage or trouble, 3 nothing to check."

var failLevels = []string{"error", "warning", "note", "never"}

type checkFlags struct {
	check.Options
	failOn, policy, baseline, writeBaseline string
	notes, allowEmpty                       bool
}

func (a *app) checkCommand() *cobra.Command {
	f := &checkFlags{failOn: "warning"}
	c := a.withFormats(&cobra.Command{
		Use:   "check [PATH...]",
		Short: "Lint the configs, agents and skills in a repository",
		Long:  "Lint the configs, agents and skills under each PATH, by default the working folder.\nA file is checked within its setup.\n\n" + exitCodes,
		Example: `  ocvet check ~/dotfiles
  ocvet check --live --notes           what OpenCode would load here, notes too
  ocvet check --diff --unsafe-fixes    see every fix without making it
  ocvet check --format sarif --output ocvet.sarif`,
		Args: cobra.ArbitraryArgs,
		RunE: func(_ *cobra.Command, paths []string) error { return a.check(f, paths) },
	}, "sarif", "github")
	flags := c.Flags()
	flags.BoolVar(&f.Live, "live", false, "check what OpenCode would load on this machine")
	addChoice(c, &f.failOn, "fail-on", "exit 1 at this `LEVEL`: error, warning, note or never", failLevels...)
	flags.BoolVar(&f.notes, "notes", false, "show notes, not only their count")
	flags.BoolVar(&f.allowEmpty, "allow-empty", false, "exit 0 if there is nothing to check")
	flags.BoolVar(&f.Fix, "fix", false, "make the fixes that change no decision")
	flags.BoolVar(&f.Unsafe, "unsafe-fixes", false, "make those, and the fixes that narrow access or remove a rule of disable's")
	flags.BoolVar(&f.DryRun, "diff", false, "print the fixes as a unified diff, and write nothing")
	flags.StringVar(&f.baseline, "baseline", "", "leave out the findings that `FILE` accepts")
	flags.StringVar(&f.writeBaseline, "write-baseline", "", "accept all current findings in `FILE`")
	flags.StringVar(&f.policy, "policy", "", "also judge the assertions in `FILE`, which the repository cannot switch off")
	return c
}

func (a *app) check(f *checkFlags, paths []string) error {
	if err := a.prepare(f, paths); err != nil {
		return err
	}
	result, err := check.Run(f.Options)
	if err != nil {
		return err
	}
	if result.Empty() {
		return a.nothingToCheck(f, result)
	}
	if f.writeBaseline != "" {
		accepted := baseline.Of(result.Findings, result.Top)
		if err := printTo(f.writeBaseline, os.O_TRUNC, func(p *report.Printer) error { return report.JSON(p, accepted) }); err != nil {
			return err
		}
		all := len(result.Findings)
		result.Findings = slices.DeleteFunc(result.Findings, func(f *finding.Finding) bool { return !f.Enforced })
		result.Baselined = all - len(result.Findings)
	}
	a.exit = exitFor(result, f.failOn)
	if f.DryRun {
		return a.printPatch(result)
	}
	return a.printFindings(result, f.notes || f.failOn == "note")
}

func (a *app) prepare(f *checkFlags, paths []string) (err error) {
	switch {
	case f.Live && len(paths) > 0:
		return errors.New("--live takes no path; run it in the folder where OpenCode would start")
	case f.DryRun && a.format != "text":
		return errors.New("--diff has its own format; SARIF carries the same fixes without it")
	case f.writeBaseline != "" && f.DryRun:
		return errors.New("--diff writes nothing, so it cannot go with --write-baseline")
	case len(paths) == 0:
		paths = []string{"."}
	}
	f.Opener, f.Paths, f.Fix = a.opener, paths, f.Fix || f.Unsafe || f.DryRun
	if f.baseline != "" && f.writeBaseline == "" {
		if f.Baseline, err = baseline.Read(f.baseline); err != nil {
			return err
		}
	}
	if f.policy != "" {
		if f.Policy, err = settings.ReadPolicy(f.policy, a.opener.RuleIDs); err != nil {
			return err
		}
	}
	return nil
}

func exitFor(result *check.Result, failOn string) int {
	least := finding.ParseLevel(failOn)
	if least != 0 && slices.ContainsFunc(result.Findings, func(f *finding.Finding) bool { return f.Level >= least }) {
		return exitFindings
	}
	return exitClean
}

func (a *app) nothingToCheck(f *checkFlags, result *check.Result) error {
	text := fmt.Sprintf("nothing to check: %v in %s", session.ErrNothing, words.List(f.Paths))
	if f.Live {
		text = fmt.Sprintf("nothing to check: %v on this machine", session.ErrNothing)
	} else if !f.allowEmpty {
		text += `; name an unusual folder under "global" in ` + settings.FileName
	}
	if complain(text); !f.allowEmpty {
		a.exit = exitNothing
	}
	if a.format == "json" || a.format == "sarif" {
		return a.printFindings(result, false)
	}
	return nil
}

func (a *app) printFindings(result *check.Result, notes bool) error {
	return a.print(func(p *report.Printer) error {
		switch a.format {
		case "json":
			return p.FindingsJSON(result)
		case "sarif":
			return p.SARIF(result.Findings, analyzers.Rules(), result.Top, currentVersion())
		case "github":
			p.Annotations(result.Findings, result.Top, notes)
			p.Summary(result, notes)
		default:
			p.Text(result, notes, a.exit == exitFindings)
		}
		return nil
	})
}

// printPatch keeps standard output to the diff, so that it can be piped.
func (a *app) printPatch(result *check.Result) error {
	top := result.Top
	for _, change := range result.Changes {
		for _, inside := workspace.Relative(top, change.Old.Real); !inside && top != filepath.Dir(top); _, inside = workspace.Relative(top, change.Old.Real) {
			top = filepath.Dir(top)
		}
	}
	if top != result.Top {
		complain("the diff reaches outside this repository, so apply it in " + top)
	}
	err := a.print(func(p *report.Printer) error {
		if !p.Patch(result.Changes, top) {
			complain("the diff masks a secret or a control character, so it will not apply")
		}
		return nil
	})
	return cmp.Or(err, printOn(os.Stderr, func(p *report.Printer) error {
		p.Fixed(result, "would fix")
		result.Fixed = nil
		p.Summary(result, false)
		return nil
	}))
}
