package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"ocvet/internal/migrate"
	"ocvet/internal/opencode"
	"ocvet/internal/report"
	"ocvet/internal/session"
)

// migrateRun is one run of migrate.
type migrateRun struct {
	*app
	live, check, diff bool
}

func (a *app) migrateCommand() *cobra.Command {
	r := &migrateRun{app: a}
	c := a.withFormats(&cobra.Command{
		Use:   "migrate [PATH]",
		Short: "Rewrite V1 setups for V2, with proof that no restriction is lost",
		Long: "Rewrite the V1 configs and agents under PATH, by default your repository, in V2's\n" +
			"dialect. It changes all files or none, and keeps backups. V1 will not start on the\nnew files.\n\n" +
			"It exits 0 if no difference is left, else 1.",
		Example: `  ocvet migrate --live --check    what V2 would do differently with today's files
  ocvet migrate --live --diff     the edits, without making them
  ocvet migrate --live            the global config, and the project that you are in
  ocvet migrate ~/dotfiles`,
		Args: arguments(0, 1),
		RunE: func(_ *cobra.Command, paths []string) error { return r.run(paths) },
	})
	flags := c.Flags()
	flags.BoolVar(&r.live, "live", false, "migrate what OpenCode would load on this machine")
	flags.BoolVar(&r.check, "check", false, "report what V2 would do differently with the files as they are")
	flags.BoolVar(&r.diff, "diff", false, "print the edits as a unified diff, and write nothing")
	c.MarkFlagsMutuallyExclusive("check", "diff")
	return c
}

func (r *migrateRun) run(paths []string) error {
	opened, err := r.open(paths)
	if err != nil {
		return err
	}
	result, err := migrate.Run(opened, r.mode())
	if err != nil {
		return err
	}
	if !result.Settled() {
		r.exit = exitFindings
	}
	if !r.diff {
		return answer(r.app, result, asText((*report.Printer).Migration))
	}
	// Standard output holds only the diff, so that it can be piped.
	patchErr := r.printChanges(result.Changes, r.opener.Top(opened.Target.Root))
	return cmp.Or(patchErr, printOn(os.Stderr, func(p *report.Printer) error {
		p.Migration(result)
		return nil
	}))
}

func (r *migrateRun) mode() migrate.Mode {
	switch {
	case r.check:
		return migrate.Check
	case r.diff:
		return migrate.Preview
	default:
		return migrate.Write
	}
}

// open loads the setups as V1 reads them, whichever generation is installed.
func (r *migrateRun) open(paths []string) (*session.Session, error) {
	target, err := r.target(paths)
	if err != nil {
		return nil, err
	}
	opener := r.opener
	opener.Host = opencode.V1
	opened, err := opener.Open(target)
	if err != nil {
		return nil, err
	}
	if len(opened.ToCheck()) == 0 {
		return nil, fmt.Errorf("nothing to migrate: %w", session.ErrNothing)
	}
	return opened, nil
}

func (r *migrateRun) target(paths []string) (session.Target, error) {
	switch {
	case r.diff && r.format != "text":
		return session.Target{}, errors.New("--diff has its own format")
	case r.live && len(paths) > 0:
		return session.Target{}, errors.New("--live takes no path; run it in the folder where OpenCode would start")
	case r.live:
		return r.opener.LiveTarget(), nil
	}
	targets, err := r.opener.Targets(append(paths, r.opener.DefaultPath())[:1])
	if err != nil {
		return session.Target{}, err
	}
	if len(targets[0].Files) > 0 {
		return session.Target{}, errors.New("migrate takes a folder, since the files of a setup must change together")
	}
	return targets[0], nil
}
