package main

import (
	"errors"

	"github.com/spf13/cobra"

	"ocvet/fixes"
	"ocvet/internal/report"
	"ocvet/internal/suggest"
)

func (a *app) suggestCommand() *cobra.Command {
	var options suggest.Options
	c := a.withFormats(&cobra.Command{
		Use:               "suggest",
		Short:             "Propose rules that would save the most prompts, from this project's sessions",
		Example:           "  ocvet suggest\n  ocvet suggest --days 14 --apply",
		Args:              arguments(0, 0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(c *cobra.Command, _ []string) error {
			if c.Flags().Changed("days") && options.Days < 1 {
				return errors.New("--days takes a number from 1 up")
			}
			return a.suggest(options)
		},
	})
	c.Flags().IntVar(&options.Days, "days", 0, "replay only the last `N` days (default: all)")
	c.Flags().BoolVar(&options.Apply, "apply", false, "write the rules")
	return c
}

func (a *app) suggest(options suggest.Options) error {
	setup, installed, err := a.setup()
	if err != nil {
		return err
	}
	installed.Remember()
	result, err := suggest.Run(setup, options, fixes.NewWriter())
	if err != nil {
		return err
	}
	if result.Applied != nil && !result.Applied.OK {
		a.exit = exitFindings
	}
	return answer(a, result, asText((*report.Printer).Suggestions))
}
