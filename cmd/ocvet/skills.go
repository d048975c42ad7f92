package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"ocvet/fixes"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/report"
	"ocvet/internal/skills"
)

func (a *app) skillCommands() []*cobra.Command {
	return []*cobra.Command{a.listCommand(), a.inspectCommand(), a.enableCommand(), a.disableCommand()}
}

func (a *app) listCommand() *cobra.Command {
	var q skills.Query
	c := &cobra.Command{
		Use:               "list",
		Short:             "List the skills and their state",
		Example:           "  ocvet list\n  ocvet list --agent plan --format json",
		Args:              arguments(0, 0),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	return a.skillCommand(c, &q, func(s *opencode.Setup) (bool, error) {
		l := skills.List(s, q)
		return l.OK, answer(a, l, asText((*report.Printer).Listing))
	})
}

func (a *app) inspectCommand() *cobra.Command {
	var q skills.Query
	c := a.namingSkill(&q, &cobra.Command{
		Use:     "inspect ID",
		Short:   "Show one skill, and what each agent gets for it",
		Example: "  ocvet inspect pdf\n  ocvet inspect --name \"PDF tools\"",
	})
	return a.skillCommand(c, &q, func(s *opencode.Setup) (bool, error) {
		i := skills.Inspect(s, q)
		return i.OK, answer(a, i, asText((*report.Printer).Inspection))
	})
}

func (a *app) enableCommand() *cobra.Command {
	var q skills.Query
	c := a.namingSkill(&q, &cobra.Command{
		Use:     "enable ID",
		Short:   "Remove the rule that disable wrote for a skill",
		Example: "  ocvet enable pdf\n  ocvet enable pdf --dry-run",
	})
	return a.skillCommand(c, &q, func(s *opencode.Setup) (bool, error) {
		e := skills.Enable(s, q, fixes.NewWriter())
		return e.OK, answer(a, e, asText((*report.Printer).Enabling))
	})
}

func (a *app) disableCommand() *cobra.Command {
	q := skills.Query{Effect: policy.Deny}
	c := a.namingSkill(&q, &cobra.Command{
		Use:     "disable ID",
		Short:   "Deny a skill, with a marked rule in the global config",
		Example: "  ocvet disable pdf\n  ocvet disable pdf --effect ask",
	})
	addChoice(c, &q.Effect, "effect", "deny or ask", policy.Deny, policy.Ask)
	return a.skillCommand(c, &q, func(s *opencode.Setup) (bool, error) {
		d := skills.Disable(s, q, fixes.NewWriter())
		return d.OK, answer(a, d, asText((*report.Printer).Disabling))
	})
}

// namingSkill lets a command take a skill's id, or its name.
func (a *app) namingSkill(q *skills.Query, c *cobra.Command) *cobra.Command {
	c.Args = arguments(0, 1)
	c.ValidArgsFunction = a.completeSkills
	c.Flags().StringVar(&q.Name, "name", "", "the skill's `NAME`, used when no id matches")
	return c
}

// skillCommand completes a command that works on one setup. run prints the
// answer, and reports whether it is a success.
func (a *app) skillCommand(c *cobra.Command, q *skills.Query, run func(*opencode.Setup) (bool, error)) *cobra.Command {
	a.withFormats(c)
	a.withSetup(c, &q.Agent, "the calling `AGENT` (default: the config's, else build)")
	c.Flags().BoolVar(&q.DryRun, "dry-run", false, "write nothing")
	c.RunE = func(c *cobra.Command, args []string) error {
		q.ID = cmp.Or(args...)
		a.exit = exitFindings
		s, installed, err := a.setup()
		if err != nil && a.format == "json" {
			return answer(a, skills.Failed(c.Name(), err), nil)
		}
		if err != nil {
			return err
		}
		ok, err := run(s)
		if ok {
			a.exit = exitClean
		}
		if ok && !q.DryRun {
			installed.Remember()
		}
		return err
	}
	return c
}
