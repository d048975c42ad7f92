package analyzers

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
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
		if r.Form == opencode.Policy || r.ActionNode == nil || toolCall.MatchString(r.Action) || p.isAsked(r, servers) {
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
		case strings.ContainsAny(r.Action, "|,"):
			f.Advice = "write a rule for each action"
		default:
			f.Advice = fmt.Sprintf("write %q", meant)
		}
		if agent := p.agentOf(r.Agent); meant != "" && agent != nil {
			if effect, _ := p.decide(agent, request); effect.Weaker(r.Effect) {
				f.Level, f.Message = finding.Warning, f.Message+", so "+outcome(request, effect, r.Agent)
				f.Fix = p.renameAction(r, meant, f.Advice)
			}
		}
		p.ReportRule(r, f)
	}
}

var notInToolNames = regexp.MustCompile(`[^\w-]`)

func toolPrefix(server string) string { return notInToolNames.ReplaceAllString(server, "_") + "_" }

// isAsked reports whether the rule's action matches a built-in tool, a custom one or an MCP server's.
func (p *Pass) isAsked(r *opencode.Rule, servers []string) bool {
	action := r.Scope.Action
	isCustom := func(tool string) bool { return action.Match(tool) || strings.HasPrefix(action.Prefix(), tool+"_") }
	return slices.ContainsFunc(p.Generation.Actions, action.Match) || slices.ContainsFunc(p.Tools, isCustom) || slices.ContainsFunc(servers, func(server string) bool {
		prefix := toolPrefix(server)
		return strings.HasPrefix(action.Prefix(), prefix) || !action.IsLiteral() && strings.HasPrefix(prefix, action.Prefix())
	})
}

// otherNames are what other programs call OpenCode's actions.
var otherNames = map[string]string{"fetch": "webfetch", "terminal": "shell", "command": "shell", "exec": "shell", "agent": "subagent"}

// meantTool reads an action as a tool of an MCP server, spelt in another way.
func meantTool(action string, servers []string) string {
	for _, name := range []string{action, strings.TrimLeft(strings.TrimPrefix(action, "mcp"), "_.:")} {
		for _, server := range servers {
			if len(name) < len(server) || !strings.EqualFold(name[:len(server)], server) {
				continue
			}
			if rest := name[len(server):]; rest == "" || strings.ContainsAny(rest[:1], "_.:/*") {
				return toolPrefix(server) + cmp.Or(strings.TrimLeft(rest, "_.:/"), "*")
			}
		}
	}
	return ""
}

// meantAction guesses what a rule's action should be, and gives a request that
// it would then match. For a command, the guess is the action as it is.
func (p *Pass) meantAction(r *opencode.Rule, servers []string) (string, policy.Request) {
	g := p.Generation
	first := strings.FieldsFunc(r.Action+"|x", func(c rune) bool { return c == '|' || c == ',' })[0]
	meant := cmp.Or(g.Meant(first), g.Action(otherNames[strings.ToLower(first)]))
	switch tool := meantTool(r.Action, servers); {
	case slices.Contains(g.Retired, r.Action):
		return "", policy.Request{}
	case tool != "":
		meant = tool
	case meant == "" && strings.Contains(strings.TrimSpace(r.Action), " "):
		return r.Action, policy.Request{Action: g.Shell, Resource: r.Sample().Action}
	}
	return meant, p.Scope(meant, r.Resource).Sample()
}

// renameAction changes an action that is never asked. Any other may be a tool's
// that cannot be seen, so that rule stays, and the corrected one follows it.
func (p *Pass) renameAction(r *opencode.Rule, meant, title string) *finding.Fix {
	switch {
	case meant == r.Action || strings.ContainsAny(r.Action, "|,"):
		return nil
	case slices.ContainsFunc(p.Generation.NeverAsked(), func(never *policy.Scope) bool { return never.Contains(r.Sample()) }):
		if r.Form != opencode.Listed && r.ActionNode.Parent.Get(meant) != nil {
			return nil
		}
		return p.correct(r, title, source.SetText(r.ActionNode, meant))
	case r.Form == opencode.Listed:
		return p.correct(r, fmt.Sprintf("add the same rule for %q", meant), edit.FollowedBy(r, edit.Spec{Action: meant, Resource: r.ResourceNode.Text, Effect: r.Effect}))
	default:
		return nil
	}
}
