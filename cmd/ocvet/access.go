package main

import (
	"github.com/spf13/cobra"

	"ocvet/internal/access"
	"ocvet/internal/policy"
	"ocvet/internal/report"
)

func (a *app) explainCommand() *cobra.Command {
	var agent string
	c := a.withFormats(&cobra.Command{
		Use:   "explain ACTION RESOURCE",
		Short: "Show the decision for one request, and the rules behind it",
		Example: `  ocvet explain shell "git push origin main"
  ocvet explain edit src/main.go --agent plan
  ocvet explain read ~/.ssh/config --repo ~/dotfiles`,
		Args:              arguments(2, 2),
		ValidArgsFunction: completeActions,
		RunE: func(_ *cobra.Command, args []string) error {
			return a.explain(agent, policy.Request{Action: args[0], Resource: args[1]})
		},
	})
	a.withSetup(c, &agent, "the `AGENT` that asks (default: the config's, else build)")
	a.withGlobal(c)
	return c
}

func (a *app) explain(agent string, request policy.Request) error {
	s, installed, err := a.setup()
	if err != nil {
		return err
	}
	installed.Remember()
	explanation, err := access.Explain(s, agent, request)
	if err != nil {
		return err
	}
	return answer(a, explanation, asText((*report.Printer).Explanation))
}

func (a *app) auditCommand() *cobra.Command {
	var agent string
	c := a.withFormats(&cobra.Command{
		Use:               "audit",
		Short:             "Show what each agent can do",
		Example:           "  ocvet audit\n  ocvet audit --agent plan --repo . --format markdown",
		Args:              arguments(0, 0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(*cobra.Command, []string) error { return a.audit(agent) },
	}, "markdown")
	a.withSetup(c, &agent, "show only this `AGENT`")
	a.withGlobal(c)
	return c
}

func (a *app) audit(agent string) error {
	s, installed, err := a.setup()
	if err != nil {
		return err
	}
	installed.Remember()
	if a.format == "json" {
		audit, err := access.NewAudit(s, agent)
		if err != nil {
			return err
		}
		return answer(a, audit, nil)
	}
	overview, err := access.NewOverview(s, agent)
	if err != nil {
		return err
	}
	return answer(a, overview, map[string]func(*report.Printer, *access.Overview){
		"text":     (*report.Printer).Audit,
		"markdown": (*report.Printer).AuditMarkdown,
	})
}
