package analyzers

import (
	"fmt"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/lazy"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/source"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "unmatchable-pattern", Level: finding.Warning, Security: true,
		Summary: "A pattern that misses the requests it was evidently meant for.",
		Doc: "Patterns have only `*` and `?`, and match the whole text. It is reported only if a request that the " +
			"pattern was meant for really gets another effect. Mangled text is a note even if none does, and so is " +
			"a rule against chained commands, which is needless. So is a command that seldom gets an argument, such as " +
			"`make deploy`.\n\n" +
			"| Written | Why it misses | Write |\n" +
			"|---|---|---|\n" +
			"| `*.{pem,key}`, `[Ss]ecret`, `^rm\\s` | Braces, brackets and regular expressions are plain text | " +
			"One rule for each |\n" +
			"| `${HOME}/x/*` | Only `~`, `$HOME/` and `{env:}` expand | `~/x/*` |\n" +
			"| `“*”`, `rm –rf *` | Curly quotes, dashes, no-break spaces and invisible characters are plain text | " +
			"`*`, `rm -rf *` |\n" +
			"| `default`, `.*`, `git push _` | Only `*` matches all else | `*`, `git push *` |\n" +
			"| `DROP TABLE*` | A statement is only the argument of a command | `*DROP TABLE*` |\n" +
			"| `!*.md` | Nothing negates a pattern | The broad rule, then the exception |\n" +
			"| `*.env` for `grep` | The request is the text that is searched for | A rule for all of `grep` |\n" +
			"| `.env` | It matches only at the top of the project | `*/.env` as well |\n" +
			"| `/home/pat/shop/x/*` in that project | Paths inside the project are relative | `x/*` |\n" +
			"| `@review` for `subagent` | The request is the bare name | `review` |\n" +
			"| `../x/*` in V2 | Paths outside the project are full ones | `*/x/*` |\n" +
			"| `Bash(git push:*)` | That is another tool's syntax | `git push *` |\n" +
			"| `curl * \\| sh` | Each command of a line is checked alone | `sh` |\n" +
			"| `terraform` | It matches only the bare command | `terraform *` |\n" +
			"| `git push * --force*` | It needs a word before the flag | `git push --force*` as well |\n" +
			"| `git log <args>`, `.pem` | Only `*` stands for other text | `git log *`, `*.pem` |\n" +
			"| `./x`, `x/` | Paths are cleaned, and name files | `x`, `x/*` |\n" +
			"| `**/.env` | It needs a slash, so misses the top level | `.env` as well |\n" +
			"| `~/x/*` for `read` or `edit` in V1 | V1 sees paths relative to the git root | `*/x/*` and `x/*` |\n" +
			"| `C:\\x\\*` for `read` or `edit` in V1 | V1 sees full paths only on another drive than the project's | " +
			"`*/x/*` |\n" +
			"| `~/x` for `external_directory` | The request is always `FOLDER/*` | `~/x/*` |\n" +
			"| `example.com/*` for `webfetch` | The request is a whole URL | `https://example.com/*` |\n" +
			"| `secrets/*` in `apps/web/opencode.json` in V1 | V1 sees paths from the git root, and V2 from where it " +
			"starts | `apps/web/secrets/*` |\n" +
			"| `bash:rm *`, `rm *` or `read:~/x` in a `tool.use` policy | It sees `ACTION:RESOURCE`, and expands no `~` | " +
			"`shell:rm *`, `read:{env:HOME}/x` |",
	},
	Bad:      rules("deny read *.{pem,key}"),
	Good:     rules("deny read *.pem", "deny read *.key"),
	YieldsTo: []string{"duplicate-rule", "shadowed-rule", "unknown-action"},
	Run:      findUnmatchablePatterns,
})

func findUnmatchablePatterns(p *Pass) {
	earlier := len(p.findings)
	checkUsePolicies(p)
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
			case p.Generation.RelativePaths && opencode.IsFileAction(r.Action) && drivePath().MatchString(pattern):
				checkDrivePath(p, r, pattern)
			case isForToolArguments(p, r):
				checkToolArguments(p, r)
			case isNotOneCommand(p, r, pattern):
				checkShellLine(p, r)
			default:
				checkSpelling(p, r, pattern)
			}
		}
	}
	joinSameCure(p.findings[earlier:])
}

// joinSameCure makes one mistake of the rules of a list that the same new pattern would mend.
func joinSameCure(findings []*finding.Finding) {
	type cure struct {
		file         *source.File
		list, advice string
	}
	roots := map[cure]*finding.Root{}
	for _, f := range findings {
		if namesPattern := strings.Contains(f.Advice, `"`); namesPattern && f.Level != finding.Note {
			key := cure{file: f.At.File, list: f.Detail, advice: f.Advice}
			f.Root = lazy.Remember(roots, key, func() *finding.Root {
				return &finding.Root{At: f.At, Message: f.Message, Advice: f.Advice}
			})
		}
	}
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
