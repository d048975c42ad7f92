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
	"ocvet/internal/source"
	"ocvet/internal/words"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "unmatchable-pattern", Level: finding.Warning, Security: true,
		Summary: "A pattern that misses the requests it was evidently meant for.",
		Doc: "Patterns have only `*` and `?`, and match the whole text. It is reported only if a request that the " +
			"pattern was meant for really gets another effect.\n\n" +
			"| Written | Why it misses | Write |\n" +
			"|---|---|---|\n" +
			"| `*.{pem,key}`, `[Ss]ecret`, `^rm\\s` | Braces, brackets and regular expressions are plain text | " +
			"One rule for each |\n" +
			"| `${HOME}/x/*` | Only `~`, `$HOME/` and `{env:}` expand | `~/x/*` |\n" +
			"| `Bash(git push:*)` | That is another tool's syntax | `git push *` |\n" +
			"| `curl * \\| sh` | Each command of a line is checked alone | `sh` |\n" +
			"| `terraform` | It matches only the bare command | `terraform *` |\n" +
			"| `./x`, `x/` | Paths are cleaned, and name files | `x`, `x/*` |\n" +
			"| `**/.env` | It needs a slash, so misses the top level | `.env` as well |\n" +
			"| `~/x/*` for `read` or `edit` in V1 | V1 sees paths relative to the git root | `*/x/*` and `x/*` |\n" +
			"| `~/x` for `external_directory` | The request is always `FOLDER/*` | `~/x/*` |\n" +
			"| `example.com/*` for `webfetch` | The request is a whole URL | `https://example.com/*` |",
	},
	Bad:      rules("deny read *.{pem,key}"),
	Good:     rules("deny read *.pem", "deny read *.key"),
	YieldsTo: []string{"duplicate-rule", "shadowed-rule", "unknown-action"},
	Run:      findUnmatchablePatterns,
})

// slipCauses say why a pattern with each slip misses.
var slipCauses = [...]string{
	intent.ToolCall:      "OpenCode has no Tool(…) form",
	intent.ColonStar:     "a colon before * is plain text",
	intent.Regex:         "a regular expression is plain text",
	intent.Variable:      "OpenCode does not expand this variable",
	intent.Commas:        "a comma is plain text",
	intent.Braces:        "braces are plain text",
	intent.Brackets:      "brackets are plain text",
	intent.DotSlash:      "OpenCode never puts ./ before a path",
	intent.RootAnchor:    "a path in the project has no / before it",
	intent.FileForFolder: "OpenCode asks external_directory only about whole folders",
	intent.BareFolder:    "it names the folder and nothing in it",
	intent.FullPath:      "OpenCode V1 sees only paths relative to the git root",
	intent.Globstar:      "**/ needs a slash there",
	intent.NoScheme:      "OpenCode sees the whole URL",
	intent.NoArguments:   "it matches only the command with no further argument",
}

func findUnmatchablePatterns(p *Pass) {
	for _, layer := range p.Layers {
		for _, r := range layer.Rules {
			pattern, known := patternOf(r)
			if !known || p.agentOf(r.Agent) == nil {
				continue
			}
			action := r.Action
			if tool, _, isCall := intent.SplitToolCall(r.Action); isCall {
				action = p.Generation.Action(strings.ToLower(tool))
				pattern = r.Action
			} else if action == "*" && startsAtHome(pattern) {
				action = "read"
			}
			if commands := commandsSpanned(p, r, action, pattern); commands != nil {
				checkSpanningPattern(p, r, commands)
			} else {
				checkPattern(p, r, action, pattern)
			}
		}
	}
}

func startsAtHome(pattern string) bool {
	first, _, hasMore := strings.Cut(pattern, "/")
	return hasMore && (first == "~" || first == "$HOME" || first == "${HOME}")
}

// patternOf returns a rule's pattern, if it is known but for the home folder.
func patternOf(r *opencode.Rule) (pattern string, known bool) {
	switch {
	case r.Form == opencode.Policy:
		return "", false
	case r.Plain() && r.ResourceNode != nil:
		return r.ResourceNode.Text, true
	case r.Plain():
		return "*", true
	}
	rest, atHome := strings.CutPrefix(r.Resource, "{env:HOME}/")
	known = atHome && r.Effect != policy.Unknown && !r.ActionNode.Substituted &&
		source.ReplacePlaceholders(rest, "") == rest
	return "~/" + rest, known
}

// commandsSpanned returns the requests of a shell pattern that spans several commands, or nil.
func commandsSpanned(p *Pass, r *opencode.Rule, action, pattern string) []policy.Request {
	if action != p.Generation.Shell || !strings.ContainsAny(pattern, "|&;") || intent.IsRegex(pattern) {
		return nil
	}
	line := r.Sample().Resource
	commands := p.Requests(policy.Request{Action: action, Resource: line})
	if len(commands) == 1 && commands[0].Resource == strings.TrimSpace(line) {
		return nil
	}
	return commands
}

func checkSpanningPattern(p *Pass, r *opencode.Rule, commands []policy.Request) {
	strictest := policy.Allow
	for _, command := range commands {
		if effect, _ := p.decide(p.agentOf(r.Agent), command); strictest.Weaker(effect) {
			strictest = effect
		}
	}
	if !fallsShort(strictest, r.Effect) {
		return
	}
	advice := "write a rule for the single command that matters"
	last := strings.Trim(commands[len(commands)-1].Resource, "x ")
	switch {
	case r.Effect == policy.Allow:
		advice = "allow each of the commands"
	case intent.IsShell(last):
		advice += fmt.Sprintf(", such as %q", last)
	}
	line := policy.Request{Action: p.Generation.Shell, Resource: r.Sample().Resource}
	p.ReportRule(r, finding.Finding{
		Message: missMessage(r, "OpenCode checks each command of a line alone", line, strictest),
		Advice:  advice,
	})
}

// fallsShort reports whether an effect is weaker than a meant restriction, or stops what was meant to be allowed.
func fallsShort(effect, meant policy.Effect) bool {
	return effect.Weaker(meant) || meant == policy.Allow && effect.Restricts()
}

func missMessage(r *opencode.Rule, cause string, request policy.Request, effect policy.Effect) string {
	return fmt.Sprintf("%s misses its mark: %s, so %s", r, cause, outcome(request, effect, r.Agent))
}

func checkPattern(p *Pass, r *opencode.Rule, action, pattern string) {
	reading := intent.Read(intent.Context{
		Action:     action,
		Effect:     r.Effect,
		Generation: p.Generation,
		Home:       p.SearchPath.Home,
		InMarkdown: !r.Layer.IsConfig,
	}, pattern)
	var cause string
	switch {
	case reading.Slips != nil:
		cause = slipCauses[reading.Slips[0]]
	case action != r.Action:
		cause = "~ expands only when the action is read, edit or external_directory"
	default:
		return
	}
	request, effect, missed := firstMiss(p, r, reading)
	if !missed {
		return
	}
	f := finding.Finding{Message: missMessage(r, cause, request, effect)}
	f.Advice, f.Fix = adviseOnPattern(p, r, reading)
	// An allow that misses the top level costs little, and so does a deny of what is never there.
	onlyTopLevel := reading.Slips != nil && reading.Slips[0] == intent.Globstar
	if onlyTopLevel && (r.Effect == policy.Allow || intent.IsKeptAtHome(pattern)) {
		f.Level = finding.Note
	}
	p.ReportRule(r, f)
}

// firstMiss returns a request that the rule was meant for, and that gets another effect.
func firstMiss(p *Pass, r *opencode.Rule, reading intent.Reading) (policy.Request, policy.Effect, bool) {
	judge := misses
	if reading.FullPath != "" {
		judge = missesFullPath
	}
	for _, meant := range reading.Meant {
		pattern := source.ReplacePlaceholders(cmp.Or(reading.FullPath, meant), "x")
		request := p.Scope(reading.Action, pattern).Sample()
		effect, missed := judge(p, r, request)
		if missed && (!reading.Has(intent.NoArguments) || !isBareOnPurpose(p, r, request)) {
			return request, effect, true
		}
	}
	return policy.Request{}, policy.Unknown, false
}

// misses returns the effect of a request, and whether that is for want of the
// rule. One that a later rule or a policy decides would get it anyway.
func misses(p *Pass, r *opencode.Rule, request policy.Request) (policy.Effect, bool) {
	agent := p.agentOf(r.Agent)
	decision := p.prover.Decide(agent.Access, request)
	missed := fallsShort(decision.Effect, r.Effect) && decision.Gate == policy.NoGate &&
		decision.Index < slices.Index(agent.Rules, r)
	return decision.Effect, missed
}

// missesFullPath is misses for a path that the host rewrites, after it has asked external_directory.
func missesFullPath(p *Pass, r *opencode.Rule, request policy.Request) (policy.Effect, bool) {
	asked := p.Requests(request)
	outside, _ := p.decide(p.agentOf(r.Agent), asked[0])
	effect, missed := misses(p, r, asked[len(asked)-1])
	if r.Effect.Restricts() && effect.Weaker(outside) {
		return outside, missed && outside.Weaker(r.Effect)
	}
	return effect, missed
}

// isBareOnPurpose reports whether a rule for a bare command follows one for that
// same command with arguments, which shows that the difference is meant.
func isBareOnPurpose(p *Pass, r *opencode.Rule, withArguments policy.Request) bool {
	_, decider := p.decide(p.agentOf(r.Agent), withArguments)
	return decider != nil && strings.HasPrefix(decider.Resource, r.Resource)
}

func adviseOnPattern(p *Pass, r *opencode.Rule, reading intent.Reading) (string, *finding.Fix) {
	advice := "write " + words.Quoted(reading.Meant)
	if len(reading.Meant) > 1 {
		advice += ", a rule for each"
	}
	switch {
	case reading.NeedsPlaceholder() && !r.Layer.IsConfig:
		return "write the path out, since OpenCode fills in no placeholder in Markdown", nil
	case reading.Action != r.Action:
		return advice + fmt.Sprintf(" under the action %q", reading.Action), nil
	case reading.FullPath != "" && r.Effect.Restricts():
		return advice + "; these also match that path inside a project", nil
	case r.ResourceNode == nil || !r.Plain():
		return advice, nil
	default:
		return advice, correctPattern(p, r, reading)
	}
}

// correctPattern widens a rule's pattern to the meant one or, since the pattern
// may match real requests as well, keeps it and adds the meant ones after it.
func correctPattern(p *Pass, r *opencode.Rule, reading intent.Reading) *finding.Fix {
	first := reading.Meant[0]
	keyIsFree := r.Form == opencode.Listed || r.Item.Parent.Get(first) == nil
	if len(reading.Meant) == 1 && keyIsFree && p.prover.Covers(p.Scope(r.Action, first), r.Scope) == policy.Yes {
		return p.correct(r, fmt.Sprintf("write %q", first), edit.SetPattern(r, first))
	}
	var added []string
	var specs []edit.Spec
	for _, pattern := range reading.Meant {
		if pattern != r.ResourceNode.Text {
			added = append(added, pattern)
			specs = append(specs, edit.Spec{Action: r.Action, Resource: pattern, Effect: r.Effect})
		}
	}
	// What a new placeholder holds cannot be seen, so that could not be proven.
	if added == nil || reading.NeedsPlaceholder() {
		return nil
	}
	return p.correct(r, "add "+words.Quoted(added), edit.After(r, specs...))
}
