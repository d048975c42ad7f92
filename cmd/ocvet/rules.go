package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"ocvet/analyzers"
	"ocvet/internal/report"
	"ocvet/internal/spelling"
)

var _ = register((*app).rulesCommand)

func (a *app) rulesCommand() *cobra.Command {
	return a.withFormats(&cobra.Command{
		Use:     "rules [ID]",
		Short:   "List the rules, or show one rule's page",
		Example: "  ocvet rules\n  ocvet rules shadowed-rule",
		Args:    arguments(0, 1), ValidArgs: analyzers.IDs(),
		RunE: func(_ *cobra.Command, args []string) error {
			chosen := analyzers.All()
			if len(args) == 1 {
				if chosen = []*analyzers.Analyzer{analyzers.ByID(args[0])}; chosen[0] == nil {
					return fmt.Errorf("there is no rule %q; try ocvet rules %s", args[0], spelling.Closest(args[0], analyzers.IDs()))
				}
			}
			return a.print(func(p *report.Printer) error {
				switch {
				case a.format == "json":
					return p.RulesJSON(chosen)
				case len(args) == 1:
					p.RulePage(chosen[0])
				default:
					p.Rules()
				}
				return nil
			})
		},
	})
}
