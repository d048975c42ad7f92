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
	q, effect := skills.Query{}, ""
	list := a.skillCommand(&q, "list", "List the skills and their state", "  ocvet list\n  ocvet list --agent plan --format json",
		func(s *opencode.Setup) (*skills.Envelope, error) {
			l := skills.List(s, q)
			return &l.Envelope, answer(a, l, asText((*report.Printer).Listing))
		})
	inspect := a.skillCommand(&q, "inspect ID", "Show one skill, and what each agent gets for it", "  ocvet inspect pdf\n  ocvet inspect --name \"PDF tools\"",
		func(s *opencode.Setup) (*skills.Envelope, error) {
			i := skills.Inspect(s, q)
			return &i.Envelope, answer(a, i, asText((*report.Printer).Inspection))
		})
	enable := a.skillCommand(&q, "enable ID", "Remove the rule that disable wrote for a skill", "  ocvet enable pdf\n  ocvet enable pdf --dry-run",
		func(s *opencode.Setup) (*skills.Envelope, error) {
			e := skills.Enable(s, q, fixes.NewWriter())
			return &e.Envelope, answer(a, e, asText((*report.Printer).Enabling))
		})
	disable := a.skillCommand(&q, "disable ID", "Deny a skill, with a marked rule in the global config", "  ocvet disable pdf\n  ocvet disable pdf --effect ask",
		func(s *opencode.Setup) (*skills.Envelope, error) {
			d := skills.Disable(s, q, fixes.NewWriter())
			return &d.Envelope, answer(a, d, asText((*report.Printer).Disabling))
		})
	list.Args, list.ValidArgsFunction = arguments(0, 0), cobra.NoFileCompletions
	for _, c := range []*cobra.Command{inspect, enable, disable} {
		c.Flags().StringVar(&q.Name, "name", "", "the skill's `NAME`, used when no id matches")
	}
	disable.Flags().StringVar(&effect, "effect", "deny", "deny or ask")
	disable.PreRunE = func(*cobra.Command, []string) error {
		q.Effect = policy.Effect(effect)
		return oneOf("--effect", effect, "deny", "ask")
	}
	completeWith(disable, "effect", "deny", "ask")
	return []*cobra.Command{list, inspect, enable, disable}
}

func (a *app) skillCommand(q *skills.Query, use, short, example string, do func(*opencode.Setup) (*skills.Envelope, error)) *cobra.Command {
	c := a.withFormats(&cobra.Command{Use: use, Short: short, Example: example, Args: arguments(0, 1), ValidArgsFunction: a.completeSkills})
	c.RunE = func(c *cobra.Command, args []string) error {
		q.ID, a.exit = cmp.Or(args...), exitFindings
		s, installed, err := a.setup()
		if err != nil && a.format == "json" {
			return answer(a, skills.Failed(c.Name(), err), nil)
		} else if err != nil {
			return err
		}
		envelope, err := do(s)
		if envelope.OK {
			if a.exit = exitClean; !q.DryRun {
				installed.Remember()
			}
		}
		return err
	}
	a.withSetup(c, &q.Agent, "the calling `AGENT` (default: the config's, else build)")
	c.Flags().BoolVar(&q.DryRun, "dry-run", false, "write nothing")
	return c
}
