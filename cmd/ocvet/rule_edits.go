package main

import (
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"ocvet/fixes"
	"ocvet/internal/intent"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/report"
	"ocvet/internal/ruleedit"
)

const placement = "The rule beats broader ones, narrower ones still beat it, and of two that partly\n" +
	"overlap the stricter wins. Put each pattern in quotes, so that your shell leaves it alone."

func (a *app) allowCommand() *cobra.Command {
	return a.ruleCommand(policy.Allow, &cobra.Command{
		Use:     "allow",
		Short:   "Let requests through with no prompt",
		Long:    "Add a rule that lets requests through with no prompt.\n\n" + placement,
		Example: "  ocvet allow shell 'git status *' 'git diff *'\n  ocvet allow edit 'docs/*' --agent plan --project",
	})
}

func (a *app) askCommand() *cobra.Command {
	return a.ruleCommand(policy.Ask, &cobra.Command{
		Use:     "ask",
		Short:   "Ask before requests",
		Long:    "Add a rule that asks before requests.\n\n" + placement,
		Example: "  ocvet ask shell 'git push *'\n  ocvet ask webfetch '*' --dry-run",
	})
}

func (a *app) denyCommand() *cobra.Command {
	return a.ruleCommand(policy.Deny, &cobra.Command{
		Use:     "deny",
		Short:   "Refuse requests",
		Long:    "Add a rule that refuses requests.\n\n" + placement,
		Example: "  ocvet deny read '*.pem' '*.key'\n  ocvet deny skill pdf --agent plan",
	})
}

func (a *app) unsetCommand() *cobra.Command {
	return a.ruleCommand(policy.Unknown, &cobra.Command{
		Use:     "unset",
		Short:   "Remove a rule",
		Long:    "Remove the rule that has just this action and pattern, and the exceptions that were added with it.",
		Example: "  ocvet unset shell 'git diff *'\n  ocvet unset skill pdf --agent plan",
	})
}

// ruleCommand completes a command that gives rules an effect or, with none, removes them.
func (a *app) ruleCommand(effect policy.Effect, c *cobra.Command) *cobra.Command {
	var agent string
	var options ruleedit.Options
	c.Use = fmt.Sprintf("%s ACTION PATTERN...", c.Use)
	c.Args = arguments(2, math.MaxInt)
	c.ValidArgsFunction = completeActions
	a.withFormats(c)
	a.withSetup(c, &agent, "edit the rules of this `AGENT`, not those for all")
	c.Flags().BoolVar(&options.Project, "project", false, "edit the project's files, not the global ones")
	c.Flags().BoolVar(&options.DryRun, "dry-run", false, "write nothing")
	c.RunE = func(c *cobra.Command, args []string) error {
		if isShell := opencode.V2.Action(args[0]) == opencode.V2.Shell; isShell && intent.IsSplitCommand(args[1:]) {
			line := opencode.Shown(strings.Join(args[1:], " "))
			return fmt.Errorf("each argument is a pattern of its own; put a command in quotes, as in %q", line+" *")
		}
		var requests []ruleedit.Request
		for _, pattern := range args[1:] {
			requests = append(requests, ruleedit.Request{Effect: effect, Action: args[0], Pattern: pattern, Agent: agent})
		}
		return a.onSetup(c, options.DryRun, func(s *opencode.Setup) (bool, error) {
			result := ruleedit.Set(s, requests, options, fixes.NewWriter())
			return result.OK, answer(a, result, asText((*report.Printer).RuleEdits))
		})
	}
	return c
}
