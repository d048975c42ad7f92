package analyzers

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"ocvet/internal/finding"
	"ocvet/internal/intent"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// This file is the part of unmatchable-pattern for shell patterns that are not one command.

const (
	chainSigns     = "|&;"
	chainCause     = "OpenCode checks each command of a line alone"
	nameOneCommand = "write a rule for the single command that matters"
)

// builtins are the shell's own commands, of which OpenCode may ask nothing.
var builtins = []string{"cd", "pushd", "popd", "export", "unset", "declare"}

// isNotOneCommand reports whether a shell pattern is for a chain of commands, or for what OpenCode takes for none.
func isNotOneCommand(p *Pass, r *opencode.Rule, pattern string) bool {
	// A leading & is PowerShell's way to call a program.
	mayChain := strings.ContainsAny(strings.TrimPrefix(pattern, "& "), chainSigns) && !intent.IsRegex(pattern)
	if r.Action != p.Generation.Shell || !mayChain && !slices.Contains(builtins, intent.ProgramOf(pattern)) {
		return false
	}
	commands := commandsOf(p, r.Sample())
	return len(commands) != 1 || commands[0].Resource != strings.TrimSpace(r.Sample().Resource)
}

// isChain reports whether a shell pattern names several commands.
func isChain(p *Pass, pattern string) bool {
	return strings.ContainsAny(pattern, chainSigns) &&
		len(commandsOf(p, p.Scope(p.Generation.Shell, pattern).Sample())) > 1
}

func commandsOf(p *Pass, line policy.Request) []policy.Request {
	return slices.DeleteFunc(p.Requests(line), func(asked policy.Request) bool { return asked.Action != line.Action })
}

func checkShellLine(p *Pass, r *opencode.Rule) {
	switch {
	case strings.ContainsAny(r.Resource, chainSigns):
		checkChain(p, r)
	case r.Effect.Restricts() && len(commandsOf(p, r.Sample())) == 0:
		p.ReportRule(r, finding.Finding{
			Level:   finding.Note,
			Message: fmt.Sprintf("%s misses its mark: OpenCode asks nothing about %s", r, intent.ProgramOf(r.Resource)),
			Advice:  "restrict the commands that would follow it, and use external_directory for folders",
			Habit:   "builtin",
		})
	}
}

func checkChain(p *Pass, r *opencode.Rule) {
	effect := lineEffect(p, r, r.Sample())
	if !fallsShort(effect, r.Effect) {
		return
	}
	if isNeedlessChainGuard(r, effect) {
		p.ReportRule(r, finding.Finding{
			Level:   finding.Note,
			Message: fmt.Sprintf("%s is not needed: %s, so what is chained on gets its own decision", r, chainCause),
			Advice:  "remove it",
			Habit:   "chain guard",
		})
		return
	}
	advice := nameOneCommand
	tail := strings.Trim(r.Resource[strings.LastIndexAny(r.Resource, chainSigns)+1:], "* ")
	switch {
	case r.Effect == policy.Allow:
		advice = "allow each of the commands"
	case intent.IsShell(tail):
		advice += fmt.Sprintf(", such as %q, and %q for its flags", tail, tail+" -*")
	}
	f := finding.Finding{
		Message: missMessage(r, chainCause, exampleLine(p, r, effect), effect),
		Advice:  advice,
		Habit:   "chain",
	}
	// A fork bomb is the usual one. It has no command that a rule could name instead.
	if !strings.ContainsFunc(r.Resource, unicode.IsLetter) {
		f.Level = finding.Note
		f.Advice = "remove it"
	}
	p.ReportRule(r, f)
}

// lineEffect is the strictest that the rule's agent gets for a command of the line.
func lineEffect(p *Pass, r *opencode.Rule, line policy.Request) policy.Effect {
	strictest := policy.Allow
	for _, request := range commandsOf(p, line) {
		effect, _ := p.decide(p.agentOf(r.Agent), request)
		if strictest.Weaker(effect) {
			strictest = effect
		}
	}
	return strictest
}

// isNeedlessChainGuard reports whether a restriction is only there so that no
// other command rides on an allowed one. It names no command to stop.
func isNeedlessChainGuard(r *opencode.Rule, effect policy.Effect) bool {
	head := r.Resource[:max(strings.IndexAny(r.Resource, chainSigns), 0)]
	tail := r.Resource[strings.LastIndexAny(r.Resource, chainSigns)+1:]
	isAny := func(part string) bool { return strings.Trim(part, "* ") == "" }
	return r.Effect.Restricts() && isAny(tail) && (isAny(head) || effect != policy.Allow)
}

// exampleLine returns a line that the rule was meant for, and that has the effect.
func exampleLine(p *Pass, r *opencode.Rule, effect policy.Effect) policy.Request {
	for _, line := range r.Examples() {
		if lineEffect(p, r, line) == effect {
			return line
		}
	}
	return r.Sample()
}
