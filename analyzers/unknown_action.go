package analyzers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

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
			"`subagent` V2's), `write` for `edit`, an MCP server's name without `_*` or after `mcp__`, and a " +
			"command written where the action belongs.\n\n" +
			"It names the cause where an editor mangled the text. It is a note if other rules already give the " +
			"effect, or if the action may be a plugin's tool.",
	},
	Bad:      rules("deny bash git push *"),
	Good:     rules("deny shell git push *"),
	YieldsTo: []string{"duplicate-rule"},
	Run:      findUnknownActions,
})

func findUnknownActions(p *Pass) {
	for _, r := range p.freshRules {
		if r.Form == opencode.Policy || r.ActionNode == nil || isKnownAction(p, r.Scope.Action) {
			continue
		}
		if _, _, isCall := intent.SplitToolCall(r.Action); !isCall { // which unmatchable-pattern reports
			reportUnknownAction(p, r, guessAction(p, r))
		}
	}
}

// isKnownAction reports whether a pattern matches a built-in tool, a custom one or an MCP server's.
func isKnownAction(p *Pass, action *policy.Pattern) bool {
	start, _, _ := strings.Cut(strings.ReplaceAll(action.String(), "?", "*"), "*")
	isCustom := func(tool string) bool { return action.Match(tool) || strings.HasPrefix(start, tool+"_") }
	isServed := func(server string) bool {
		prefix := opencode.ToolPrefix(server)
		return strings.HasPrefix(start, prefix) ||
			!action.IsLiteral() && strings.HasPrefix(prefix, start)
	}
	return slices.ContainsFunc(p.Generation.Actions, action.Match) ||
		slices.ContainsFunc(p.Tools, isCustom) ||
		slices.ContainsFunc(p.servers, isServed)
}

// actionSlip is what is wrong with an action.
type actionSlip uint8

const (
	unheardOf actionSlip = iota
	retiredAction
	// otherGenerationsAction is one of a tool that only the other generation has.
	otherGenerationsAction
	// misnamedAction is surely meant for another: it has another program's name for it, the wrong case or mangled text.
	misnamedAction
	misspeltAction
	// severalActions is a list such as "edit|write".
	severalActions
	// commandAsAction is a shell command where the action belongs.
	commandAsAction
)

// actionGuess is what a rule's action was meant to be.
type actionGuess struct {
	slip actionSlip
	// meant is the action to write, and scope what the rule would then match. Both may be unknown.
	meant string
	scope *policy.Scope
}

// otherToolsActions are what other programs call OpenCode's actions.
var otherToolsActions = map[string]string{
	"fetch": "webfetch", "terminal": "shell", "command": "shell", "exec": "shell", "agent": "subagent",
}

func guessAction(p *Pass, r *opencode.Rule) actionGuess {
	g := p.Generation
	action := unmangled(r.Action)
	meaning := func(slip actionSlip, meant string) actionGuess {
		return actionGuess{slip: slip, meant: meant, scope: p.Scope(meant, unmangled(r.Resource))}
	}
	renamed := g.Action(strings.ToLower(action))
	switch {
	case slices.Contains(g.Actions, renamed):
		return meaning(misnamedAction, renamed)
	case action != r.Action && isKnownAction(p, policy.Compile(action)):
		return meaning(misnamedAction, action)
	case r.Form != opencode.Listed && slices.Contains(g.Other().Actions, action):
		return actionGuess{slip: otherGenerationsAction}
	case slices.Contains(g.Retired, action):
		return actionGuess{slip: retiredAction}
	}
	if tool, isBorrowed := strings.CutPrefix(action, "mcp__"); isBorrowed && tool != "*" {
		server, name, _ := strings.Cut(tool, "__")
		return meaning(misnamedAction, opencode.ToolPrefix(server)+cmp.Or(name, "*"))
	}
	slip := misspeltAction
	first := action
	if at := strings.IndexAny(action, "|,"); at >= 0 {
		slip = severalActions
		first = action[:at]
	}
	borrowed := otherToolsActions[strings.ToLower(first)]
	if meant := cmp.Or(meantServerTool(action, p.servers), misspeltFor(g, first), g.Action(borrowed)); meant != "" {
		return meaning(slip, meant)
	}
	if strings.Contains(action, " ") {
		return actionGuess{slip: commandAsAction, meant: g.Shell, scope: p.Scope(g.Shell, action)}
	}
	return actionGuess{slip: unheardOf}
}

// toolWords are one letter from an action, and likelier to be the names of custom tools.
var toolWords = []string{"lint", "exit", "hash", "blob"}

// misspeltFor returns the action that a name is a slip for, or "".
func misspeltFor(g *opencode.Generation, name string) string {
	meant := g.Meant(name)
	// A name such as mem_search has the form of a server's tool, so only web_search is a slip for websearch.
	server, _, isServers := strings.Cut(strings.ToLower(name), "_")
	isOthersTool := isServers && !strings.Contains(meant, "_") && !strings.HasPrefix(meant, server)
	if isOthersTool || slices.Contains(toolWords, name) {
		return ""
	}
	return meant
}

func unmangled(text string) string { return intent.Unmangle(text).Meant[0] }

// meantServerTool reads an action as a tool of an MCP server, spelt in another way.
func meantServerTool(action string, servers []string) string {
	withoutMCP := strings.TrimLeft(strings.TrimPrefix(action, "mcp"), "_.:")
	for _, name := range []string{action, withoutMCP} {
		for _, server := range servers {
			if len(name) < len(server) || !strings.EqualFold(name[:len(server)], server) {
				continue
			}
			if rest := name[len(server):]; rest == "" || strings.ContainsAny(rest[:1], "_.:/*") {
				return opencode.ToolPrefix(server) + cmp.Or(strings.TrimLeft(rest, "_.:/"), "*")
			}
		}
	}
	return ""
}

func reportUnknownAction(p *Pass, r *opencode.Rule, guess actionGuess) {
	f := finding.Finding{Level: finding.Note, Habit: fmt.Sprint(guess.slip, guess.meant)}
	f.Message, f.Advice = describeUnknownAction(p, r, guess)
	agent := p.agentOf(r.Agent)
	if agent == nil || guess.scope == nil {
		p.ReportRule(r, f)
		return
	}
	effect, _ := p.decide(agent, guess.scope.Sample())
	twin := p.twinOf(r, guess.scope)
	isSure := guess.slip == misnamedAction && twin == nil
	if effect.Weaker(r.Effect) || isSure && fallsShort(effect, r.Effect) {
		f.Level = finding.Warning
		f.Message += ", so " + outcome(p.example(agent, guess.scope, guess.scope.Sample()), effect, r.Agent)
		f.Fix = correctAction(p, r, guess)
	}
	if twin != nil {
		f.Advice = fmt.Sprintf("remove it, and say what you mean in the rule for %q, which decides", guess.meant)
		f.Related = finding.Link(twin.At(), "this rule decides")
	}
	p.ReportRule(r, f)
}

func describeUnknownAction(p *Pass, r *opencode.Rule, guess actionGuess) (message, advice string) {
	message = fmt.Sprintf("%s matches nothing: OpenCode %s has no action %q", r, p.Generation, r.Action)
	if slips := intent.Unmangle(r.Action).Slips; slips != nil {
		message += " (" + slipCauses[slips[0]] + ")"
	}
	switch guess.slip {
	case unheardOf:
		message = fmt.Sprintf("%q is no action of OpenCode %s, nor of an MCP server that %s",
			r.Action, p.Generation, p.visible())
		return message, "unless it is a plugin's tool, correct or remove it"
	case retiredAction:
		return message, "remove it"
	case otherGenerationsAction:
		return message, fmt.Sprintf("remove it, unless %s reads this file too", p.Generation.Other())
	case severalActions:
		return message, "write a rule for each action"
	case commandAsAction:
		return message, fmt.Sprintf("write it as a pattern under the action %q", guess.meant)
	default:
		return message, fmt.Sprintf("write %q", guess.meant)
	}
}

// correctAction changes an action that is never asked. Any other may be a tool's
// that cannot be seen, so that rule stays, and the corrected one follows it.
func correctAction(p *Pass, r *opencode.Rule, guess actionGuess) *finding.Fix {
	holdsRule := func(scope *policy.Scope) bool { return scope.Contains(r.Sample()) }
	neverAsked := slices.ContainsFunc(p.Generation.NeverAsked(), holdsRule)
	switch {
	case guess.slip != misspeltAction && guess.slip != misnamedAction:
		return nil
	case neverAsked:
		return correct(r, fmt.Sprintf("write %q", guess.meant), edit.SetAction(r, guess.meant))
	case r.Form == opencode.Listed:
		corrected := edit.Spec{Action: guess.meant, Resource: unmangled(r.ResourceNode.Text), Effect: r.Effect}
		return correct(r, fmt.Sprintf("add the same rule for %q", guess.meant), edit.After(r, corrected))
	default:
		return nil
	}
}
