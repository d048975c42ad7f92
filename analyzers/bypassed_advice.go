package analyzers

import (
	"fmt"
	"strings"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/prove/routes"
	"ocvet/internal/words"
)

// adviseOn says what to write to close a route.
func (p *Pass) adviseOn(agent *opencode.Agent, route routes.Route) string {
	switch {
	case isApproval(route.Rule):
		return "remove the saved approval with: " + RemoveApproval(route.Rule)
	case isAcceptedPrompt(route):
		return `remove "autoaccept" from cli.json, so that a person answers the prompts`
	case route.Kind == routes.Subagent && route.Steps[0].Path != "":
		return fmt.Sprintf(`make %s ask: OpenCode reads the files that a prompt names, whatever the rules say`,
			p.Generation.Subagent)
	case route.Kind == routes.Grep:
		return `make grep ask or deny it, since its rules see only the search pattern and never a file`
	case route.Kind == routes.OwnConfig:
		return "deny edits of " + words.Quoted([]string{
			"*opencode.json*", "*opencode/agent*", "*opencode/mode*", "*opencode/plugin*", "*opencode/tool*",
		})
	case route.Kind == routes.Subagent:
		return fmt.Sprintf(`restrict %s "*" for agent %q, before any named allow: a subagent runs under its own rules`,
			p.Generation.Subagent, agent.ID)
	case route.Rule == nil:
		return fmt.Sprintf(`end the agent's rules with deny %s "*": OpenCode asks nothing about this line`,
			p.Generation.Shell)
	case p.search().OpenShell(agent) != nil:
		return fmt.Sprintf(`make %s "*" ask, and after it allow the commands that you need`, p.Generation.Shell)
	case route.Kind == routes.ProjectCode:
		return fmt.Sprintf("let the command ask, or restrict edits of all the code that it runs, such as %q",
			route.Steps[0].Resource)
	}
	return adviseOnCommand(route.Rule)
}

// search finds the routes that a session has, saved approvals included.
func (p *Pass) search() *routes.Search { return p.routes.In(p.Approved()) }

// isAcceptedPrompt reports whether a route leads through an ask that the terminal answers itself.
func isAcceptedPrompt(route routes.Route) bool {
	return route.Rule != nil && route.Rule.Effect == policy.Ask
}

func isApproval(rule *opencode.Rule) bool { return rule != nil && rule.Form == opencode.Saved }

func adviseOnCommand(opener *opencode.Rule) string {
	pattern := opener.Resource
	switch literal := opencode.LiteralStart(pattern); {
	case literal == pattern:
		return "remove it, so that the command asks"
	case strings.Trim(pattern[len(literal):], "* ") != "":
		return "write out the commands that are meant: a * before other text matches any arguments"
	case strings.TrimSpace(literal) == "git":
		return `allow only the subcommands that you need, such as "git status *"`
	default:
		return "remove it, or allow only the exact commands that you need"
	}
}
