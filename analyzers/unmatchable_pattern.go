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
	"ocvet/internal/words"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "unmatchable-pattern", Level: finding.Warning, Security: true,
		Summary: "A pattern that misses the requests it was evidently meant for.",
		Doc: "Patterns have only `*` and `?`, and match the whole text. It is reported only if a request that the pattern " +
			"was meant for really gets another effect.\n\n" +
			"| Written | Why it misses | Write |\n" +
			"|---|---|---|\n" +
			"| `*.{pem,key}`, `[Ss]ecret`, `^rm\\s` | Braces, brackets and regular expressions are plain text | One rule for each |\n" +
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

// toolCall matches Claude Code's way to write a rule.
var toolCall = regexp.MustCompile(`^([A-Z]\w+|bash|shell)\((.*)\)$`)

func findUnmatchablePatterns(p *Pass) {
	for _, layer := range p.Layers {
		for _, r := range layer.Rules {
			pattern, readable := patternOf(r)
			if !readable || p.agentOf(r.Agent) == nil {
				continue
			}
			action := r.Action
			if call := toolCall.FindStringSubmatch(action); call != nil {
				action, pattern = p.Generation.Action(strings.ToLower(call[1])), action
			} else if action == "*" && homePath.MatchString(pattern) {
				action = "read"
			}
			if !p.reportCompound(r, action, pattern) {
				p.reportHabits(r, action, pattern)
			}
		}
	}
}

var homePath = regexp.MustCompile(`^(~|\$HOME|\$\{HOME\})/`)

// patternOf returns a rule's pattern, if it is known but for the home folder.
func patternOf(r *opencode.Rule) (string, bool) {
	switch rest, atHome := strings.CutPrefix(r.Resource, "{env:HOME}/"); {
	case r.Form == opencode.Policy:
		return "", false
	case r.Plain() && r.ResourceNode != nil:
		return r.ResourceNode.Text, true
	case r.Plain():
		return "*", true
	default:
		return "~/" + rest, atHome && r.Effect != policy.Unknown && !r.ActionNode.Substituted && source.ReplacePlaceholders(rest, "") == rest
	}
}

// reportCompound reports a shell pattern that spans several commands.
func (p *Pass) reportCompound(r *opencode.Rule, action, pattern string) bool {
	if action != p.Generation.Shell || !strings.ContainsAny(pattern, "|&;") || isRegex(pattern) {
		return false
	}
	line := policy.Request{Action: action, Resource: r.Sample().Resource}
	parts := p.Requests(line)
	if len(parts) == 1 && parts[0].Resource == strings.TrimSpace(line.Resource) {
		return false
	}
	strictest := policy.Allow
	for _, part := range parts {
		if effect, _ := p.decide(p.agentOf(r.Agent), part); strictest.Weaker(effect) {
			strictest = effect
		}
	}
	if strictest.Weaker(r.Effect) || r.Effect == policy.Allow && strictest != policy.Allow {
		f := finding.Finding{
			Message: fmt.Sprintf("%s misses its mark: OpenCode checks each command of a line alone, so %s", r, outcome(line, strictest, r.Agent)),
			Advice:  "write a rule for the single command that matters",
		}
		if r.Effect == policy.Allow {
			f.Advice = "allow each of the commands"
		} else if last := strings.Trim(parts[len(parts)-1].Resource, "x "); strings.HasSuffix(last, "sh") && slices.Contains(completeAlone, last) {
			f.Advice += fmt.Sprintf(", such as %q", last)
		}
		p.ReportRule(r, f)
	}
	return true
}

func (p *Pass) reportHabits(r *opencode.Rule, action, pattern string) {
	reading := readHabits(usage{action, p.Generation, r.Effect, p.SearchPath.Home, !r.Layer.IsConfig}, pattern)
	if reading.cause == "" && action != r.Action {
		reading.cause = "~ expands only when the action is read, edit or external_directory"
	}
	if reading.cause == "" {
		return
	}
	action = cmp.Or(reading.action, action)
	for _, meant := range reading.meant {
		request := p.sampleOf(action, cmp.Or(reading.absolute, meant))
		effect, missed := p.missesAsAsked(r, request, reading.absolute != "")
		if !missed || reading.bare && p.isException(r, request) {
			continue
		}
		f := finding.Finding{
			Message: fmt.Sprintf("%s misses its mark: %s, so %s", r, reading.cause, outcome(request, effect, r.Agent)),
			Advice:  "write " + words.Quoted(reading.meant),
		}
		if len(reading.meant) > 1 {
			f.Advice += ", a rule for each"
		}
		switch {
		case reading.advice != "":
			f.Advice = reading.advice
		case action != r.Action:
			f.Advice += fmt.Sprintf(" under the action %q", action)
		case reading.absolute != "" && r.Effect.Restricts():
			f.Advice += "; these also match that path inside a project"
		case r.ResourceNode != nil && r.Plain():
			f.Fix = p.respell(r, reading.meant)
		}
		if reading.minor {
			f.Level = finding.Note
		}
		p.ReportRule(r, f)
		return
	}
}

func (p *Pass) sampleOf(action, pattern string) policy.Request {
	return p.Scope(action, source.ReplacePlaceholders(pattern, "x")).Sample()
}

// misses reports whether a request that the rule was meant for gets another
// effect, and which. One that a later rule decides would get it anyway.
func (p *Pass) misses(r *opencode.Rule, request policy.Request) (policy.Effect, bool) {
	agent := p.agentOf(r.Agent)
	decision := p.prover.Decide(agent.Access, request)
	wrong := decision.Effect.Weaker(r.Effect) || r.Effect == policy.Allow && decision.Effect.Restricts()
	return decision.Effect, wrong && decision.Gate == policy.NoGate && decision.Index < slices.Index(agent.Rules, r)
}

// missesAsAsked is misses for a request that, if it is for a full path, the host
// rewrites, and asks external_directory about first.
func (p *Pass) missesAsAsked(r *opencode.Rule, request policy.Request, fullPath bool) (policy.Effect, bool) {
	if !fullPath {
		return p.misses(r, request)
	}
	asked := p.Requests(request)
	gate, _ := p.decide(p.agentOf(r.Agent), asked[0])
	effect, missed := p.misses(r, asked[len(asked)-1])
	if r.Effect.Restricts() && effect.Weaker(gate) {
		return gate, missed && gate.Weaker(r.Effect)
	}
	return effect, missed
}

// isException reports whether a rule for a bare command follows one for that
// same command with arguments, which shows that the difference is meant.
func (p *Pass) isException(r *opencode.Rule, withArguments policy.Request) bool {
	_, decider := p.decide(p.agentOf(r.Agent), withArguments)
	return decider != nil && strings.HasPrefix(decider.Resource, r.Resource)
}

// respell widens a rule's pattern to the meant one or, since the pattern may
// match real requests as well, keeps it and adds the meant ones after it.
func (p *Pass) respell(r *opencode.Rule, meant []string) *finding.Fix {
	if len(meant) == 1 && (r.Form == opencode.Listed || r.Item.Parent.Get(meant[0]) == nil) &&
		p.prover.Covers(p.Scope(r.Action, meant[0]), r.Scope) == policy.Yes {
		return p.correct(r, "write "+words.Quoted(meant), source.SetText(r.ResourceNode, meant[0]))
	}
	added := slices.DeleteFunc(slices.Clone(meant), func(pattern string) bool { return pattern == r.ResourceNode.Text })
	specs := make([]edit.Spec, len(added))
	for i, pattern := range added {
		specs[i] = edit.Spec{Action: r.Action, Resource: pattern, Effect: r.Effect}
	}
	// What a new placeholder holds cannot be seen, so that could not be proven.
	if all := strings.Join(added, ""); all == "" || source.ReplacePlaceholders(all, "") != all {
		return nil
	}
	return p.correct(r, "add "+words.Quoted(added), edit.FollowedBy(r, specs...))
}
