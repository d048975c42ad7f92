package analyzers

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/intent"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// This file is the part of unmatchable-pattern for patterns that no other spelling would mend.

func isNegation(r *opencode.Rule, pattern string) bool {
	rest, found := strings.CutPrefix(pattern, "!")
	// "! *" and "!*" are about the shell's own operator, and grep may search for anything.
	return found && strings.Trim(rest, "* !") != "" && rest[0] != ' ' && r.Action != "grep"
}

func reportNegation(p *Pass, r *opencode.Rule, pattern string) {
	p.ReportRule(r, finding.Finding{
		Message: fmt.Sprintf("%s misses its mark: a leading ! is plain text, and negates nothing", r),
		Advice:  fmt.Sprintf("write the broad rule first, and after it one for %q with the other effect", pattern[1:]),
		Habit:   "negation",
	})
}

func isForFilesUnderGrep(r *opencode.Rule, pattern string) bool {
	if r.Action != "grep" || !r.Effect.Restricts() {
		return false
	}
	hasExtension := len(path.Ext(strings.TrimRight(pattern, "*."))) > 1
	return hasExtension || strings.Contains(pattern, "/")
}

func checkGrepPattern(p *Pass, r *opencode.Rule) {
	f := finding.Finding{
		Advice: `no rule keeps grep out of one file, so ask before grep "*" or deny it`,
		Habit:  "grep",
	}
	if isInGuardedFolder(p, r) {
		f.Level = finding.Note
		f.Advice = "remove it, since external_directory guards that folder"
	}
	checkWholeTool(p, r, "a grep rule sees the text that is searched for, and never the file", f)
}

// isInGuardedFolder reports whether a pattern is for an outside path, which external_directory restricts as much.
func isInGuardedFolder(p *Pass, r *opencode.Rule) bool {
	_, isOutside := opencode.BelowRoot(r.Resource, p.SearchPath.Home)
	folder := strings.TrimSuffix(strings.TrimRight(r.Resource, "*"), "/")
	return slices.ContainsFunc([]string{folder, path.Dir(folder)}, func(folder string) bool {
		scope := p.Scope(opencode.OutsideAction, p.Generation.Expand(opencode.OutsideAction, folder+"/*", p.SearchPath.Home))
		effect, decider := p.decide(p.agentOf(r.Agent), scope.Sample())
		namesFolder := decider != nil && decider.Plain() && !isCatchAll(decider)
		return !effect.Weaker(r.Effect) && (isOutside || namesFolder)
	})
}

func isForToolArguments(p *Pass, r *opencode.Rule) bool {
	isServer := func(server string) bool { return strings.HasPrefix(r.Action, opencode.ToolPrefix(server)) }
	return !slices.Contains(p.Generation.Actions, r.Action) && !r.Scope.Resource.Match("*") &&
		slices.ContainsFunc(p.servers, isServer) && intent.Unmangle(r.Resource).Slips == nil
}

func checkToolArguments(p *Pass, r *opencode.Rule) {
	f := finding.Finding{
		Advice: `no rule tells its calls apart, so give the tool one rule with the pattern "*"`,
		Habit:  "arguments",
	}
	if r.Scope.Action.Match(r.Resource) {
		f.Advice = fmt.Sprintf("a tool's name is the action, so write a rule of its own for %q", r.Resource)
	}
	checkWholeTool(p, r, "a rule never sees the arguments of an MCP tool", f)
}

// checkWholeTool completes and reports a finding if any other request of the rule's action falls short.
func checkWholeTool(p *Pass, r *opencode.Rule, cause string, f finding.Finding) {
	request := p.Scope(r.Action, "*").Example()
	effect, _ := p.decide(p.agentOf(r.Agent), request)
	if !fallsShort(effect, r.Effect) {
		return
	}
	if effect == policy.Ask && r.Effect.Restricts() { // a person still sees each call
		f.Level = finding.Note
	}
	f.Message = missMessage(r, cause, request, effect)
	p.ReportRule(r, f)
}
