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
	"ocvet/internal/source"
	"ocvet/internal/words"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "unmatchable-pattern", Level: finding.Warning, Security: true,
		Summary: "A pattern that misses the requests it was evidently meant for.",
		Doc: "Patterns have only `*` and `?`, and match the whole text. It is reported only if a request that the " +
			"pattern was meant for really gets another effect. Mangled text is a note even if none does, and so is " +
			"a rule against chained commands, which is needless.\n\n" +
			"| Written | Why it misses | Write |\n" +
			"|---|---|---|\n" +
			"| `*.{pem,key}`, `[Ss]ecret`, `^rm\\s` | Braces, brackets and regular expressions are plain text | " +
			"One rule for each |\n" +
			"| `${HOME}/x/*` | Only `~`, `$HOME/` and `{env:}` expand | `~/x/*` |\n" +
			"| `“*”`, `rm –rf *` | Curly quotes, dashes, no-break spaces and invisible characters are plain text | " +
			"`*`, `rm -rf *` |\n" +
			"| `!*.md` | Nothing negates a pattern | The broad rule, then the exception |\n" +
			"| `*.env` for `grep` | The request is the text that is searched for | A rule for all of `grep` |\n" +
			"| `.env` | It matches only at the top of the project | `*/.env` as well |\n" +
			"| `/home/pat/shop/x/*` in that project | Paths inside the project are relative | `x/*` |\n" +
			"| `@review` for `subagent` | The request is the bare name | `review` |\n" +
			"| `../x/*` in V2 | Paths outside the project are full ones | `*/x/*` |\n" +
			"| `Bash(git push:*)` | That is another tool's syntax | `git push *` |\n" +
			"| `curl * \\| sh` | Each command of a line is checked alone | `sh` |\n" +
			"| `terraform` | It matches only the bare command | `terraform *` |\n" +
			"| `git log <args>`, `.pem` | Only `*` stands for other text | `git log *`, `*.pem` |\n" +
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
	intent.Invisible:     "it holds an invisible character",
	intent.OddSpace:      "a no-break or wide space is not a space",
	intent.CurlyQuotes:   "curly quotes are plain text",
	intent.Dash:          "a typographic dash is not a hyphen",
	intent.Lookalike:     "it holds a character that only looks like the right one",
	intent.StraySpace:    "each space must match too",
	intent.Quoted:        "the inner quotes are plain text",
	intent.EscapedStar:   "a backslash is read as a slash, and escapes nothing",
	intent.ToolCall:      "OpenCode has no Tool(…) form",
	intent.Mention:       "OpenCode sees the name without that sign",
	intent.ProjectPath:   "OpenCode sees a relative path for what is in the project",
	intent.ColonStar:     "a colon before * is plain text",
	intent.Usage:         "only * stands for any arguments",
	intent.Regex:         "a regular expression is plain text",
	intent.Variable:      "OpenCode does not expand this variable",
	intent.Commas:        "a comma or a bar is plain text",
	intent.Braces:        "braces are plain text",
	intent.Brackets:      "brackets are plain text",
	intent.BareExtension: "it matches only a file of that very name",
	intent.DotSlash:      "OpenCode never puts ./ before a path",
	intent.RootAnchor:    "a path in the project has no / before it",
	intent.FileForFolder: "OpenCode asks external_directory only about whole folders",
	intent.FileInFolder:  "OpenCode asks external_directory only about whole folders",
	intent.BareFolder:    "it names the folder and nothing in it",
	intent.FullPath:      "OpenCode V1 sees only paths relative to the git root",
	intent.ParentFolder:  "OpenCode sees the full path of what is outside the project",
	intent.TopLevelOnly:  "it matches only at the top of the project",
	intent.Globstar:      "**/ needs a slash there",
	intent.NoScheme:      "OpenCode sees the whole URL",
	intent.NoArguments:   "it matches only the command with no further argument",
}

func findUnmatchablePatterns(p *Pass) {
	for _, layer := range p.freshLayers {
		for _, r := range layer.Rules {
			pattern, known := patternOf(r)
			switch {
			case !known || p.agentOf(r.Agent) == nil:
			case unmangled(r.Action) != r.Action && r.Form != opencode.Policy: // unknown-action comes first
			case r.Form == opencode.Policy:
				checkPolicyPattern(p, r, pattern)
			case isNegation(r, pattern):
				reportNegation(p, r, pattern)
			case isForFilesUnderGrep(r, pattern):
				checkGrepPattern(p, r)
			case isForToolArguments(p, r):
				checkToolArguments(p, r)
			case isNotOneCommand(p, r, pattern):
				checkShellLine(p, r)
			default:
				checkSpelling(p, r, pattern)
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

func missMessage(r *opencode.Rule, cause string, request policy.Request, effect policy.Effect) string {
	return fmt.Sprintf("%s misses its mark: %s, so %s", r, cause, outcome(request, effect, r.Agent))
}

// checkPolicyPattern looks only for mangled text, as a policy's resource has a form of its own.
func checkPolicyPattern(p *Pass, r *opencode.Rule, pattern string) {
	if reading := intent.Unmangle(pattern); reading.Slips != nil {
		p.ReportRule(r, finding.Finding{
			Message: fmt.Sprintf("%s misses its mark: %s", r, slipCauses[reading.Slips[0]]),
			Advice:  "write " + words.Quoted(reading.Meant),
		})
	}
}

// checkSpelling reports a pattern that would match what it was meant for if it were written in another way.
func checkSpelling(p *Pass, r *opencode.Rule, pattern string) {
	action := r.Action
	if tool, _, isCall := intent.SplitToolCall(r.Action); isCall {
		action = p.Generation.Action(strings.ToLower(tool))
		pattern = r.Action
	} else if action == "*" && startsAtHome(pattern) {
		action = "read"
	}
	reading := intent.Read(p.contextOf(r, action), pattern)
	if reading.Slips == nil && action == r.Action {
		return
	}
	cause := "~ expands only when the action is read, edit or external_directory"
	if reading.Slips != nil {
		cause = slipCauses[reading.Slips[0]]
	}
	f := finding.Finding{Habit: cause}
	request, effect, missed := firstMiss(p, r, reading)
	switch {
	case missed:
		f.Message = missMessage(r, cause, request, effect)
		f.Advice, f.Fix = adviseOnPattern(p, r, reading)
		if costsLittle(r, reading, effect) {
			f.Level = finding.Note
		}
	case slices.ContainsFunc(reading.Slips, intent.Slip.IsMangling):
		f.Level = finding.Note
		f.Message = fmt.Sprintf("%s misses its mark: %s, though other rules decide for now", r, cause)
		f.Advice = "write " + words.Quoted(reading.Meant)
		if p.twinOf(r, p.Scope(action, reading.Meant[0])) != nil {
			f.Advice = "remove it, since another rule spells it rightly"
		}
	default:
		return
	}
	p.ReportRule(r, f)
}

// costsLittle reports whether a pattern misses only a corner of what it was meant for, and no harm comes of that.
func costsLittle(r *opencode.Rule, reading intent.Reading, effect policy.Effect) bool {
	switch {
	case reading.Slips == nil:
		return false
	case reading.Slips[0] == intent.Globstar:
		return r.Effect == policy.Allow || intent.IsKeptAtHome(r.Resource)
	case reading.Slips[0] == intent.TopLevelOnly:
		return effect == policy.Ask || r.Action == "edit" || !intent.IsSecretAnywhere(r.Resource)
	default:
		return false
	}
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
	case reading.Has(intent.FileInFolder):
		return "remove it, or else " + advice + " to open the whole folder", nil
	case reading.Has(intent.ParentFolder):
		return "add a rule for the folder's full path, which may start with ~/", nil
	case reading.Outside != "" && r.Effect.Restricts():
		return addForV1(reading) + "; these also match that path inside a project", nil
	case reading.Outside != "":
		return addForV1(reading), nil
	case r.ResourceNode == nil || !r.Plain():
		return advice, nil
	default:
		return advice, correctPattern(p, r, reading)
	}
}

// addForV1 advises rules beside the one with a full path, which V2 still needs.
func addForV1(reading intent.Reading) string {
	return fmt.Sprintf("add the same rule for %s, and keep this one for V2", words.Quoted(reading.Meant))
}

// correctPattern widens a rule's pattern to the meant one or, since the pattern
// may match real requests as well, keeps it and adds the meant ones after it.
func correctPattern(p *Pass, r *opencode.Rule, reading intent.Reading) *finding.Fix {
	first := reading.Meant[0]
	var widened *finding.Fix
	if len(reading.Meant) == 1 && p.prover.Covers(p.Scope(r.Action, first), r.Scope) == policy.Yes {
		widened = correct(r, fmt.Sprintf("write %q", first), edit.SetPattern(r, first))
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
		return widened
	}
	fix := withLastFallback(widened, correct(r, "add "+words.Quoted(added), edit.After(r, specs...)))
	return p.orUnderOwnKey(fix, edit.SectionOf(r), specs...)
}
