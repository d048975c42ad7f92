package main

import (
	"cmp"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"ocvet/fixes"
	"ocvet/internal/envelope"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/report"
	"ocvet/internal/skills"
)

func (a *app) listCommand() *cobra.Command {
	var q skills.Query
	var filter skills.Filter
	c := &cobra.Command{
		Use:               "list [PATTERN...]",
		Short:             "List the skills and their state",
		Example:           "  ocvet list\n  ocvet list 'aws-*' --state disabled\n  ocvet list --by-agent",
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	const states = "only skills in this state: available, ask or disabled"
	addChoice(c, &filter.State, "state", states, skills.Available, skills.Asking, skills.Disabled)
	c.Flags().BoolVar(&filter.ByAgent, "by-agent", false, "show each skill's state for every agent")
	return a.skillCommand(c, &q, func(s *opencode.Setup, patterns []string) (bool, error) {
		filter.Patterns = patterns
		l := skills.List(s, q, filter)
		return l.OK, answer(a, l, asText((*report.Printer).Listing))
	})
}

func (a *app) inspectCommand() *cobra.Command {
	var q skills.Query
	c := a.namingSkills(&q, &cobra.Command{
		Use:     "inspect ID",
		Short:   "Show one skill, and what each agent gets for it",
		Example: "  ocvet inspect pdf\n  ocvet inspect --name \"PDF tools\"",
		Args:    arguments(0, 1),
	})
	return a.skillCommand(c, &q, func(s *opencode.Setup, _ []string) (bool, error) {
		i := skills.Inspect(s, q)
		return i.OK, answer(a, i, asText((*report.Printer).Inspection))
	})
}

func (a *app) enableCommand() *cobra.Command {
	var q skills.Query
	var all bool
	c := a.namingSkills(&q, &cobra.Command{
		Use:     "enable ID...",
		Short:   "Remove the rules that disable wrote for skills",
		Example: "  ocvet enable pdf\n  ocvet enable 'aws-*' --dry-run\n  ocvet enable --all",
	})
	c.Flags().BoolVar(&all, "all", false, "enable every skill that disable wrote a rule for")
	c.Args = func(_ *cobra.Command, ids []string) error {
		if all && (len(ids) > 0 || q.Name != "") {
			return errors.New("--all takes no id or name")
		}
		return oneNameOnly(q, ids)
	}
	return a.skillCommand(c, &q, func(s *opencode.Setup, ids []string) (bool, error) {
		if all {
			ids = []string{"*"}
		}
		if isBatch(s, ids) {
			b := skills.EnableAll(s, q, ids, fixes.NewWriter())
			return b.OK, answer(a, b, asText((*report.Printer).Enablings))
		}
		e := skills.Enable(s, q, fixes.NewWriter())
		return e.OK, answer(a, e, asText((*report.Printer).Enabling))
	})
}

func (a *app) disableCommand() *cobra.Command {
	q := skills.Query{Effect: policy.Deny}
	c := a.namingSkills(&q, &cobra.Command{
		Use:     "disable ID...",
		Short:   "Deny skills, with marked rules in the global config",
		Example: "  ocvet disable pdf\n  ocvet disable pdf --effect ask\n  ocvet disable 'aws-*' docs",
		Args:    func(_ *cobra.Command, ids []string) error { return oneNameOnly(q, ids) },
	})
	addChoice(c, &q.Effect, "effect", "deny or ask", policy.Deny, policy.Ask)
	return a.skillCommand(c, &q, func(s *opencode.Setup, ids []string) (bool, error) {
		if isBatch(s, ids) {
			b := skills.DisableAll(s, q, ids, fixes.NewWriter())
			return b.OK, answer(a, b, asText((*report.Printer).Disablings))
		}
		d := skills.Disable(s, q, fixes.NewWriter())
		return d.OK, answer(a, d, asText((*report.Printer).Disabling))
	})
}

func oneNameOnly(q skills.Query, ids []string) error {
	if q.Name != "" && (len(ids) > 1 || slices.ContainsFunc(ids, skills.IsPattern)) {
		return errors.New("--name finds one skill, so it takes no pattern and at most one id")
	}
	return nil
}

// isBatch reports whether the arguments may stand for several skills.
func isBatch(s *opencode.Setup, ids []string) bool {
	return len(ids) > 1 || len(ids) == 1 && skills.IsPattern(ids[0]) && s.Skills.ByID(ids[0]) == nil
}

// namingSkills lets a command find skills by their id, or one by its name.
func (a *app) namingSkills(q *skills.Query, c *cobra.Command) *cobra.Command {
	c.ValidArgsFunction = a.completeSkills
	c.Flags().StringVar(&q.Name, "name", "", "the skill's `NAME`, used when no id matches")
	return c
}

// skillCommand gives a command the flags that all skill commands have, and its work.
func (a *app) skillCommand(
	c *cobra.Command, q *skills.Query, run func(s *opencode.Setup, args []string) (bool, error),
) *cobra.Command {
	a.withFormats(c)
	a.withSetup(c, &q.Agent, "the calling `AGENT` (default: the config's, else build)")
	c.Flags().BoolVar(&q.DryRun, "dry-run", false, "write nothing")
	c.RunE = func(c *cobra.Command, args []string) error {
		q.ID = cmp.Or(args...)
		return a.onSetup(c, q.DryRun, func(s *opencode.Setup) (bool, error) { return run(s, args) })
	}
	return c
}

// onSetup runs a command whose answer has an envelope. run prints the answer, and
// reports whether it is a success.
func (a *app) onSetup(c *cobra.Command, dryRun bool, run func(*opencode.Setup) (bool, error)) error {
	a.exit = exitFindings
	s, installed, err := a.setupToEdit()
	if err != nil && a.format == "json" {
		return answer(a, envelope.Failed(c.Name(), err), nil)
	}
	if err != nil {
		return err
	}
	ok, err := run(s)
	if ok {
		a.exit = exitClean
	}
	if ok && !dryRun {
		installed.Remember()
	}
	return err
}
