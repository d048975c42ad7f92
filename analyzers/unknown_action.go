package analyzers

import (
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
			"effect, or if the action may be a plugin's tool. So is a restriction of `patch` for an agent that is " +
			"expressly allowed both `edit` and `write`.",
	},
	Bad:      rules("deny bash git push *"),
	Good:     rules("deny shell git push *"),
	YieldsTo: []string{"duplicate-rule"},
	Run:      findUnknownActions,
})

func findUnknownActions(p *Pass) {
	keyFixes := wrongKeyFixes{}
	for _, r := range p.freshRules {
		if r.Form == opencode.Policy || r.ActionNode == nil || isKnownAction(p, r.Scope.Action) {
			continue
		}
		if _, _, isCall := intent.SplitToolCall(r.Action); !isCall { // which unmatchable-pattern reports
			reportUnknownAction(p, r, guessAction(p, r), keyFixes)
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

func reportUnknownAction(p *Pass, r *opencode.Rule, guess actionGuess, keyFixes wrongKeyFixes) {
	f := finding.Finding{Level: finding.Note, Habit: fmt.Sprint(guess.slip, guess.meant)}
	f.Message, f.Advice = describeUnknownAction(p, r, guess)
	agent := p.agentOf(r.Agent)
	if agent == nil || guess.scope == nil {
		p.ReportRule(r, f)
		return
	}
	effect, decider := p.decide(agent, guess.scope.Sample())
	twin := p.twinOf(r, guess.scope)
	isSwitchedOff := decider != nil && decider.Form == opencode.Switched && decider.Agent == r.Agent
	isSure := guess.slip == misnamedAction && twin == nil && !isSwitchedOff
	isLost := effect.Weaker(r.Effect) && !onlyPrefersOtherTools(r, twin)
	if (isLost || isSure && fallsShort(effect, r.Effect)) && !isWrittenRightToo(p, r, guess.scope) {
		f.Level = finding.Warning
		f.Message += ", so " + outcome(p.example(agent, guess.scope, guess.scope.Sample()), effect, r.Agent)
		f.Fix = correctAction(p, r, guess)
		// The key is the one mistake, for all its patterns.
		if r.Form == opencode.Keyed && r.ResourceNode != nil && twin == nil {
			f.Root = &finding.Root{At: r.ActionNode.Span, Message: f.Message, Advice: f.Advice}
		}
		if guess.slip == commandAsAction && r.Form == opencode.Keyed && r.ResourceNode == nil {
			f.Root = p.rootIn(r.Item.Parent, r.At(), f.Message, f.Advice)
		}
		if twin == nil {
			f.Fix = keyFixes.orRepeat(p, f.Fix, r, guess)
		}
	}
	if twin != nil {
		f.Advice = fmt.Sprintf("remove it, and say what you mean in the rule for %q, which decides", guess.meant)
		f.Related = finding.Link(twin.At(), "this rule decides")
	}
	p.ReportRule(r, f)
}

// isWrittenRightToo reports whether a rule's file also has it under the right action.
// If that one loses, it has the finding.
func isWrittenRightToo(p *Pass, r *opencode.Rule, meant *policy.Scope) bool {
	isSame := func(other *opencode.Rule) bool {
		return other.Layer == r.Layer && other.Key() == meant.Key() && other.Effect == r.Effect
	}
	return slices.ContainsFunc(p.segmentsFor(r.Agent), func(s *segment) bool {
		return slices.ContainsFunc(s.overlapping(meant), isSame)
	})
}

// onlyPrefersOtherTools reports whether a rule for patch stands beside allows of both edit and write.
// The agent is then meant to change and create any file, so no file loses its protection.
func onlyPrefersOtherTools(r, twin *opencode.Rule) bool {
	if r.Action != "patch" || !isCatchAll(r) || twin == nil || twin.Effect != policy.Allow {
		return false
	}
	return slices.ContainsFunc(r.Layer.Rules, func(other *opencode.Rule) bool {
		return other.Agent == r.Agent && other.Action == "write" && other.Effect == policy.Allow && isCatchAll(other)
	})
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
		return message, fmt.Sprintf(`write it as a pattern under the action %q, with " *" for its arguments`, guess.meant)
	}
	if r.Form == opencode.Keyed && r.ActionNode.Parent.Get(guess.meant) != nil { // a second such key would be lost
		return message, fmt.Sprintf("move its rules under %q", guess.meant)
	}
	return message, fmt.Sprintf("write %q", guess.meant)
}

func isNameSlip(guess actionGuess) bool {
	return guess.slip == misspeltAction || guess.slip == misnamedAction
}

// correctAction changes an action that is never asked. Any other may be a tool's
// that cannot be seen, so that rule stays, and the corrected one follows it.
func correctAction(p *Pass, r *opencode.Rule, guess actionGuess) *finding.Fix {
	holdsRule := func(scope *policy.Scope) bool { return scope.Contains(r.Sample()) }
	neverAsked := slices.ContainsFunc(p.Generation.NeverAsked(), holdsRule)
	switch {
	case !isNameSlip(guess):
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
