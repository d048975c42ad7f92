package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"ocvet/internal/access"
	"ocvet/internal/report"
)

func (a *app) diffCommand() *cobra.Command {
	c := a.withFormats(&cobra.Command{
		Use:   "diff [OLD [NEW]] [-- PATH]",
		Short: "Show what access changed between two revisions or folders",
		Long: `Show what access changed between two git revisions or folders. OLD defaults to HEAD,
and NEW to the working tree. As in git, OLD..NEW names both, and OLD...NEW is what
NEW changed since the two parted. Write ./NAME for a folder that has a revision's name.

It exits 1 if any access widened, or may have.`,
		Example: `  ocvet diff
  ocvet diff main...my-branch --format markdown
  ocvet diff old-dotfiles new-dotfiles`,
		RunE: func(c *cobra.Command, args []string) error {
			sides, err := a.takePath(c, args)
			if err != nil {
				return err
			}
			return a.diff(sides)
		},
	}, "markdown", "sarif", "github")
	const usage = "compare this `PATH` of a repository (default: all of the one that you are in)"
	c.Flags().StringVar(&a.repo, "repo", "", usage)
	a.withGlobal(c)
	return c
}

// takePath reads what follows "--" as --repo, since that is how git is given a path. It returns the other arguments.
func (a *app) takePath(c *cobra.Command, args []string) ([]string, error) {
	if dash := c.ArgsLenAtDash(); dash >= 0 && dash < len(args) {
		if len(args) > dash+1 || a.repo != "" {
			return nil, errors.New("diff compares one path; give it after -- or with --repo")
		}
		a.repo = args[dash]
		args = args[:dash]
	}
	return args, arguments(0, 2)(c, args)
}

func (a *app) diff(args []string) error {
	root, err := a.opener.RealPath(cmp.Or(a.repo, "."))
	if err != nil {
		return err
	}
	root = a.opener.FolderFor(root)
	if a.repo == "" {
		root = a.opener.GitIn(root).Top
	}
	old, current, err := a.opener.Sides(args, root)
	if err != nil {
		return err
	}
	d, err := access.Between(a.opener, old, current)
	if err != nil {
		return err
	}
	if d.Widened() {
		a.exit = exitFindings
	} else if d.Host == nil {
		a.exit = exitNothing
	}
	return a.printDiff(d, a.opener.Top(root))
}

// printDiff writes a diff. Paths in findings start from top.
func (a *app) printDiff(d *access.Diff, top string) error {
	if a.format == "sarif" {
		return a.print(func(p *report.Printer) error {
			return p.SARIF(d.Findings(), access.DiffRules(), top, currentVersion())
		})
	}
	return answer(a, d, map[string]func(*report.Printer, *access.Diff){
		"text":     (*report.Printer).Diff,
		"markdown": (*report.Printer).DiffMarkdown,
		"github": func(p *report.Printer, d *access.Diff) {
			p.Annotations(d.Findings(), top, true)
		},
	})
}
