package analyzers

import (
	"fmt"
	"regexp"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/host"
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
			"| `~/x/*` for `read` or `edit` in V1 | V1 sees paths relative to the git root | `*/x/*` |\n" +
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
	for _, r := range p.written {
		if r.Form == host.Policy || p.agentOf(r.Agent) == nil {
			continue
		}
		action, pattern := r.Action, "*"
		if r.ResourceNode != nil {
			pattern = r.ResourceNode.Text
		}
		if call := toolCall.FindStringSubmatch(action); call != nil {
			action, pattern = p.Generation.Action(strings.ToLower(call[1])), action
		} else if action == "*" && (strings.HasPrefix(pattern, "~/") || strings.HasPrefix(pattern, "$HOME/")) {
			action = "read"
		}
		if !p.reportCompound(r, action, pattern) {
			p.reportHabits(r, action, pattern)
		}
	}
}

// reportCompound reports a shell pattern that spans several commands.
func (p *Pass) reportCompound(r *host.Rule, action, pattern string) bool {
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
		} else if last := parts[len(parts)-1].Resource; strings.Trim(last, "x: ") != "" {
			f.Advice += fmt.Sprintf(", such as %q", strings.TrimSuffix(strings.Fields(last)[0], "x")+" *")
		}
		p.ReportRule(r, f)
	}
	return true
}

func (p *Pass) reportHabits(r *host.Rule, action, pattern string) {
	reading := readHabits(usage{action, p.Generation, r.Effect}, pattern)
	if reading.cause == "" && action != r.Action {
		reading.cause = "~ expands only when the action is read, edit or external_directory"
	}
	if reading.cause == "" {
		return
	}
	for _, meant := range reading.meant {
		request := policy.NewScope(action, p.Generation.Expand(action, source.ReplacePlaceholders(meant, "/x"), p.Site.Home)).Sample()
		shown := request
		if reading.absolute != "" { // the request is for the file that was written, as the host sees it
			shown = policy.NewScope(action, p.Generation.Expand(action, reading.absolute, p.Site.Home)).Sample()
			asked := p.Requests(shown)
			if request = asked[len(asked)-1]; r.Effect.Restricts() {
				if gate, _ := p.decide(p.agentOf(r.Agent), asked[0]); !gate.Weaker(r.Effect) {
					continue
				}
			}
		}
		effect, missed := p.misses(r, request)
		if !missed || reading.bare && p.isException(r, request) {
			continue
		}
		f := finding.Finding{
			Message: fmt.Sprintf("%s misses its mark: %s, so %s", r, reading.cause, outcome(shown, effect, r.Agent)),
			Advice:  "write " + words.Quoted(reading.meant),
		}
		if len(reading.meant) > 1 {
			f.Advice += ", a rule for each"
		}
		if action != r.Action {
			f.Advice += fmt.Sprintf(" under the action %q", action)
		} else if r.ResourceNode != nil {
			f.Fix = respell(r, reading.meant, f.Advice)
		}
		if reading.minor {
			f.Level = finding.Note
		}
		p.ReportRule(r, f)
		return
	}
}

// isException reports whether a rule for a bare command follows one for that
// same command with arguments, which shows that the difference is meant.
func (p *Pass) isException(r *host.Rule, withArguments policy.Request) bool {
	_, decider := p.decide(p.agentOf(r.Agent), withArguments)
	return decider != nil && strings.HasPrefix(decider.Resource, r.Resource)
}

// respell replaces a rule's pattern with the first of the meant ones, and adds
// rules for the rest.
func respell(r *host.Rule, meant []string, title string) *finding.Fix {
	edits := source.SetText(r.ResourceNode, meant[0])
	if r.Form == host.Keyed && meant[0] != r.ResourceNode.Text && r.Item.Parent.Get(meant[0]) != nil {
		return nil
	}
	var rest []host.Spec
	for _, pattern := range meant[1:] {
		rest = append(rest, host.Spec{Action: r.Action, Resource: pattern, Effect: r.Effect})
	}
	if rest != nil {
		more := r.FollowedBy(rest...)
		if more == nil || edits == nil {
			return nil
		}
		edits = append(edits, more...)
	}
	return rewrite(r, title, edits)
}
