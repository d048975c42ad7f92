package main

import (
	"github.com/spf13/cobra"

	"ocvet/analyzers"
	"ocvet/internal/report"
)

func (a *app) rulesCommand() *cobra.Command {
	return a.withFormats(&cobra.Command{
		Use:       "rules [ID]",
		Short:     "List the rules, or show one rule's page",
		Example:   "  ocvet rules\n  ocvet rules shadowed-rule",
		Args:      arguments(0, 1),
		ValidArgs: analyzers.IDs(),
		RunE: func(_ *cobra.Command, ids []string) error {
			if len(ids) == 0 {
				return a.listRules()
			}
			return a.showRule(ids[0])
		},
	})
}

func (a *app) listRules() error {
	return a.print(func(p *report.Printer) error {
		if a.format == "json" {
			return p.RulesJSON(analyzers.All()...)
		}
		p.Rules()
		return nil
	})
}

func (a *app) showRule(id string) error {
	rule := analyzers.ByID(id)
	if rule == nil {
		return noSuchRule(id)
	}
	return a.print(func(p *report.Printer) error {
		if a.format == "json" {
			return p.RulesJSON(rule)
		}
		p.RulePage(rule)
		return nil
	})
}
