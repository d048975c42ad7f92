package analyzers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"ocvet/internal/finding"
	"ocvet/internal/intent"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/policy"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "unknown-action", Level: finding.Warning, Security: true,
		Summary: "A rule for an action that no request has.",
		Doc: "It finds a typo, the wrong case, the other generation's name (`bash` and `task` are V1's, `shell` and " +
			"`subagent` V2's), `write` for `edit`, an MCP server's name without `_*`, and a command written where " +
			"the action belongs.\n\n" +
			"It is a note if the rule allows, if other rules already give the effect, or if the action may be a " +
			"plugin's tool.",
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
		if r.Form == opencode.Policy || r.ActionNode == nil || isKnownAction(p, r.Scope.Action, servers) {
			continue
		}
		if _, _, isCall := intent.SplitToolCall(r.Action); !isCall { // which unmatchable-pattern reports
			reportUnknownAction(p, r, guessAction(p, r, servers))
		}
	}
}

// isKnownAction reports whether a pattern matches a built-in tool, a custom one or an MCP server's.
func isKnownAction(p *Pass, action *policy.Pattern, servers []string) bool {
	start, _, _ := strings.Cut(strings.ReplaceAll(action.String(), "?", "*"), "*")
	isCustom := func(tool string) bool { return action.Match(tool) || strings.HasPrefix(start, tool+"_") }
	isServed := func(server string) bool {
		prefix := toolPrefix(server)
		return strings.HasPrefix(start, prefix) ||
			!action.IsLiteral() && strings.HasPrefix(prefix, start)
	}
	return slices.ContainsFunc(p.Generation.Actions, action.Match) ||
		slices.ContainsFunc(p.Tools, isCustom) ||
		slices.ContainsFunc(servers, isServed)
}

// toolPrefix is how the names of an MCP server's tools start.
func toolPrefix(server string) string {
	return strings.Map(func(c rune) rune {
		if c == '-' || c < unicode.MaxASCII && (unicode.IsLetter(c) || unicode.IsDigit(c)) {
			return c
		}
		return '_'
	}, server) + "_"
}

// actionSlip is what is wrong with an action.
type actionSlip uint8

const (
	unheardOf actionSlip = iota
	retiredAction
	misspeltAction
	// severalActions is a list such as "edit|write".
	severalActions
	// commandAsAction is a shell command where the action belongs.
	commandAsAction
)

// actionGuess is what a rule's action was meant to be.
type actionGuess struct {
	slip actionSlip
	// meant is the action to write, and request one that the rule would then match.
	meant   string
	request policy.Request
}

// otherToolsActions are what other programs call OpenCode's actions.
var otherToolsActions = map[string]string{
	"fetch": "webfetch", "terminal": "shell", "command": "shell", "exec": "shell", "agent": "subagent",
}

func guessAction(p *Pass, r *opencode.Rule, servers []string) actionGuess {
	g := p.Generation
	if slices.Contains(g.Retired, r.Action) {
		return actionGuess{slip: retiredAction}
	}
	slip, first := misspeltAction, r.Action
	if at := strings.IndexAny(r.Action, "|,"); at >= 0 {
		slip, first = severalActions, r.Action[:at]
	}
	borrowed := otherToolsActions[strings.ToLower(first)]
	meant := cmp.Or(meantServerTool(r.Action, servers), g.Meant(first), g.Action(borrowed))
	switch {
	case meant != "":
		return actionGuess{slip: slip, meant: meant, request: p.Scope(meant, r.Resource).Sample()}
	case strings.Contains(strings.TrimSpace(r.Action), " "):
		request := policy.Request{Action: g.Shell, Resource: r.Sample().Action}
		return actionGuess{slip: commandAsAction, meant: g.Shell, request: request}
	default:
		return actionGuess{slip: unheardOf}
	}
}

// meantServerTool reads an action as a tool of an MCP server, spelt in another way.
func meantServerTool(action string, servers []string) string {
	withoutMCP := strings.TrimLeft(strings.TrimPrefix(action, "mcp"), "_.:")
	for _, name := range []string{action, withoutMCP} {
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

func reportUnknownAction(p *Pass, r *opencode.Rule, guess actionGuess) {
	f := finding.Finding{
		Level:   finding.Note,
		Message: fmt.Sprintf("%s matches nothing: OpenCode %s has no action %q", r, p.Generation, r.Action),
	}
	switch guess.slip {
	case unheardOf:
		f.Message = fmt.Sprintf("%q is no action of OpenCode %s, nor of an MCP server that %s",
			r.Action, p.Generation, p.visible())
		f.Advice = "unless it is a plugin's tool, correct or remove it"
	case retiredAction:
		f.Advice = "remove it"
	case misspeltAction:
		f.Advice = fmt.Sprintf("write %q", guess.meant)
	case severalActions:
		f.Advice = "write a rule for each action"
	case commandAsAction:
		f.Advice = fmt.Sprintf("write it as a pattern under the action %q", guess.meant)
	}
	if agent := p.agentOf(r.Agent); agent != nil && guess.meant != "" {
		if effect, _ := p.decide(agent, guess.request); effect.Weaker(r.Effect) {
			f.Level = finding.Warning
			f.Message += ", so " + outcome(guess.request, effect, r.Agent)
			f.Fix = correctAction(p, r, guess)
		}
	}
	p.ReportRule(r, f)
}

// correctAction changes an action that is never asked. Any other may be a tool's
// that cannot be seen, so that rule stays, and the corrected one follows it.
func correctAction(p *Pass, r *opencode.Rule, guess actionGuess) *finding.Fix {
	holdsRule := func(scope *policy.Scope) bool { return scope.Contains(r.Sample()) }
	neverAsked := slices.ContainsFunc(p.Generation.NeverAsked(), holdsRule)
	keyIsTaken := r.Form != opencode.Listed && r.ActionNode.Parent.Get(guess.meant) != nil
	switch {
	case guess.slip != misspeltAction || keyIsTaken:
		return nil
	case neverAsked:
		return p.correct(r, fmt.Sprintf("write %q", guess.meant), edit.SetAction(r, guess.meant))
	case r.Form == opencode.Listed:
		corrected := edit.Spec{Action: guess.meant, Resource: r.ResourceNode.Text, Effect: r.Effect}
		return p.correct(r, fmt.Sprintf("add the same rule for %q", guess.meant), edit.After(r, corrected))
	default:
		return nil
	}
}
