package analyzers

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/host"
	"ocvet/internal/policy"
	"ocvet/internal/source"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "unknown-action", Level: finding.Warning, Security: true,
		Summary: "A rule for an action that no request has.",
		Doc: "It finds a typo, the wrong case, the other generation's name (`bash` and `task` are V1's, `shell` and " +
			"`subagent` V2's), `write` for `edit`, an MCP server's name without `_*`, and a command written where the " +
			"action belongs.\n\n" +
			"It is a note if the rule allows, if other rules already give the effect, or if the action may be a plugin's " +
			"tool.",
	},
	Bad:      rules("deny bash git push *"),
	Good:     rules("deny shell git push *"),
	YieldsTo: []string{"duplicate-rule"},
	Run:      findUnknownActions,
})

func findUnknownActions(p *Pass) {
	var servers []string
	for _, layer := range p.Layers {
		servers = append(servers, layer.Servers...)
	}
	for _, r := range p.written {
		if r.Form == host.Policy || r.ActionNode == nil || toolCall.MatchString(r.Action) || p.isAsked(r, servers) {
			continue
		}
		f := finding.Finding{Level: finding.Note, Message: fmt.Sprintf("%s matches nothing: OpenCode %s has no action %q", r, p.Generation, r.Action)}
		meant, request := p.meantAction(r, servers)
		switch {
		case slices.Contains(p.Generation.Retired, r.Action):
			f.Advice = "remove it"
		case meant == "":
			f.Message = fmt.Sprintf("%q is no action of OpenCode %s, nor of an MCP server that %s", r.Action, p.Generation, p.visible())
			f.Advice = "unless it is a plugin's tool, correct or remove it"
		case meant == r.Action:
			f.Advice = fmt.Sprintf("write it as a pattern under the action %q", request.Action)
		default:
			f.Advice = fmt.Sprintf("write %q", meant)
		}
		if agent := p.agentOf(r.Agent); meant != "" && agent != nil {
			if effect, _ := p.decide(agent, request); effect.Weaker(r.Effect) {
				f.Level, f.Message = finding.Warning, f.Message+", so "+outcome(request, effect, r.Agent)
				f.Fix = renameAction(r, meant, f.Advice)
			}
		}
		p.ReportRule(r, f)
	}
}

var notInToolNames = regexp.MustCompile(`[^\w-]`)

func toolPrefix(server string) string { return notInToolNames.ReplaceAllString(server, "_") + "_" }

// isAsked reports whether the rule's action matches a built-in tool or one of an MCP server.
func (p *Pass) isAsked(r *host.Rule, servers []string) bool {
	action := r.Scope.Action
	return slices.ContainsFunc(p.Generation.Actions, action.Match) || slices.ContainsFunc(servers, func(server string) bool {
		prefix := toolPrefix(server)
		return strings.HasPrefix(action.Prefix(), prefix) || !action.IsLiteral() && strings.HasPrefix(prefix, action.Prefix())
	})
}

// meantAction guesses what a rule's action should be, and gives a request that
// it would then match. For a command, the guess is the action as it is.
func (p *Pass) meantAction(r *host.Rule, servers []string) (string, policy.Request) {
	g := p.Generation
	meant := g.Meant(r.Action)
	switch {
	case slices.Contains(g.Retired, r.Action):
		return "", policy.Request{}
	case slices.Contains(servers, r.Action):
		meant = toolPrefix(r.Action) + "*"
	case strings.Contains(strings.TrimSpace(r.Action), " "):
		return r.Action, policy.Request{Action: g.Shell, Resource: r.Sample().Action}
	}
	return meant, policy.NewScope(meant, g.Expand(meant, r.Resource, p.Site.Home)).Sample()
}

func renameAction(r *host.Rule, meant, title string) *finding.Fix {
	if meant == r.Action || r.Form != host.Listed && r.ActionNode.Parent.Get(meant) != nil {
		return nil
	}
	fix := rewrite(r, title, source.SetText(r.ActionNode, meant))
	if fix != nil {
		fix.Exempt = []*policy.Scope{policy.NewScope(r.Action, "*")}
	}
	return fix
}
