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
	"ocvet/internal/words"
)

// This file is the part of unmatchable-pattern for patterns that another spelling would mend.

// slipCauses say why a pattern with each slip misses.
var slipCauses = [...]string{
	intent.Misdecoded:    "its text was saved in the wrong encoding",
	intent.Capital:       "a capital letter does not match a small one",
	intent.Invisible:     "it holds an invisible character",
	intent.OddSpace:      "a no-break or wide space is not a space",
	intent.CurlyQuotes:   "curly quotes are plain text",
	intent.Dash:          "a typographic dash is not a hyphen",
	intent.Lookalike:     "it holds a character that only looks like the right one",
	intent.StraySpace:    "each space must match too",
	intent.Quoted:        "the inner quotes are plain text",
	intent.EscapedStar:   "a backslash is read as a slash, and escapes nothing",
	intent.Underscore:    "an underscore is plain text, though a Markdown formatter may have made it of a *",
	intent.CatchAllWord:  "only * stands for all else",
	intent.Statement:     "a statement of SQL is no command, and comes after the name of one",
	intent.ToolCall:      "OpenCode has no Tool(…) form",
	intent.Mention:       "OpenCode sees the name without that sign",
	intent.ProjectPath:   "OpenCode sees a relative path for what is in the project",
	intent.Prompt:        "the $ of a prompt is no part of a command",
	intent.FromGitRoot:   "OpenCode V1 sees paths from the git root, not from this project",
	intent.FromStart:     "OpenCode V2 sees paths from the folder that it starts in",
	intent.LeadingFlag:   "no command starts with a flag",
	intent.ColonStar:     "a colon before * is plain text",
	intent.Usage:         "only * stands for any arguments",
	intent.Regex:         "a regular expression is plain text",
	intent.Variable:      "OpenCode does not expand this variable",
	intent.Commas:        "a comma or a bar is plain text",
	intent.Braces:        "braces are plain text",
	intent.Brackets:      "brackets are plain text",
	intent.BareExtension: "it matches only a file of that very name",
	intent.DotSlash:      "OpenCode never puts ./ before a path",
	intent.RootAnchor:    "the / before this path is one too many",
	intent.FileForFolder: "OpenCode asks external_directory only about whole folders",
	intent.FileInFolder:  "OpenCode asks external_directory only about whole folders",
	intent.BareFolder:    "it names the folder and nothing in it",
	intent.FullPath:      "OpenCode V1 sees only paths relative to the git root",
	intent.ParentFolder:  "OpenCode sees the full path of what is outside the project",
	intent.TopLevelOnly:  "it matches only at the top of the project",
	intent.Globstar:      "**/ needs a slash there",
	intent.NoScheme:      "OpenCode sees the whole URL",
	intent.NoArguments:   "it matches only the command with no further argument",
	intent.FlagFirst:     "its * needs a word before the flag",
}

func startsAtHome(pattern string) bool {
	first, _, hasMore := strings.Cut(pattern, "/")
	return hasMore && (first == "~" || first == "$HOME" || first == "${HOME}")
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
	case missed && r.Effect == policy.Allow && isRelativeOutside(r, reading):
		f.Level = finding.Note
		f.Message = fmt.Sprintf("%s matches nothing: OpenCode asks it only of full paths outside the project", r)
		f.Advice = "remove it"
	case missed:
		f.Message = missMessage(r, cause, request, effect)
		f.Advice, f.Fix = adviseOnPattern(p, r, reading)
		if costsLittle(r, reading, effect) || hasRelativeTwin(p, r, reading) {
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

// isRelativeOutside reports whether a rule for external_directory is meant for a folder in the project.
func isRelativeOutside(r *opencode.Rule, reading intent.Reading) bool {
	meant := reading.Meant[0]
	return r.Action == opencode.OutsideAction && reading.Action == r.Action && !opencode.IsAnchored(meant) &&
		!words.HasAnyPrefix(meant, "*", "{", "$", "..")
}

// costsLittle reports whether a pattern misses only a corner of what it was meant for, and no harm comes of that.
func costsLittle(r *opencode.Rule, reading intent.Reading, effect policy.Effect) bool {
	switch {
	case reading.Slips == nil:
		return false
	case reading.Slips[0] == intent.Globstar:
		return r.Effect == policy.Allow && !shutsOutUsualFiles(r, effect) || intent.IsKeptAtHome(r.Resource)
	case reading.Slips[0] == intent.Statement:
		return effect == policy.Ask
	case reading.Slips[0] == intent.NoArguments:
		return intent.IsUsuallyBare(r.Resource)
	case reading.Slips[0] == intent.TopLevelOnly:
		return effect == policy.Ask || r.Action == "edit" || !intent.IsSecretAnywhere(r.Resource)
	default:
		return false
	}
}

// shutsOutUsualFiles reports whether an allow leaves denied the top of a folder that it names, or a README.
func shutsOutUsualFiles(r *opencode.Rule, effect policy.Effect) bool {
	isOfOneKind := strings.Contains(r.Resource, "/**/*") || r.Resource == "**/*.md" || r.Resource == "**/*"
	return effect == policy.Deny && isOfOneKind
}

// hasRelativeTwin reports whether an allow of a full path stands beside one that spells the path as V1 sees it.
func hasRelativeTwin(p *Pass, r *opencode.Rule, reading intent.Reading) bool {
	rest, isFull := opencode.BelowRoot(reading.Outside, p.SearchPath.Home)
	return isFull && r.Effect == policy.Allow && slices.ContainsFunc(r.Layer.Rules, func(other *opencode.Rule) bool {
		isAlike := other.Agent == r.Agent && other.Action == r.Action && other.Effect == r.Effect
		return isAlike && strings.HasPrefix(other.Resource, "../") && strings.HasSuffix(other.Resource, "/"+rest)
	})
}

func adviseOnPattern(p *Pass, r *opencode.Rule, reading intent.Reading) (string, *finding.Fix) {
	advice := "write " + words.Quoted(reading.Meant)
	if len(reading.Meant) > 1 {
		advice += ", a rule for each"
	}
	switch {
	case reading.NeedsPlaceholder() && !r.Layer.IsConfig():
		return "write the path out, since OpenCode fills in no placeholder in Markdown", nil
	case reading.Action != r.Action:
		return advice + fmt.Sprintf(" under the action %q", reading.Action), nil
	case reading.Has(intent.CatchAllWord), reading.Has(intent.Regex) && reading.Meant[0] == "*":
		return advice + ", and put it first, since the last match wins", nil
	case reading.Has(intent.NoArguments) && r.Effect == policy.Allow && !strings.Contains(r.Resource, " "):
		return advice + " to allow every use of it, or name the uses that you need", nil
	case reading.Has(intent.FileInFolder):
		return "remove it, or else " + advice + " to open the whole folder", nil
	case reading.Has(intent.ParentFolder):
		return "add a rule for the folder's full path, which may start with ~/", nil
	case reading.Outside != "" && r.Effect.Restricts():
		return adviseOnOutsidePath(p, r, reading), nil
	case reading.Outside != "":
		return addForV1(reading), nil
	case r.ResourceNode == nil || !r.Plain():
		return advice, nil
	default:
		return advice, correctPattern(p, r, reading)
	}
}

// adviseOnOutsidePath is for a restriction of a full path on V1.
func adviseOnOutsidePath(p *Pass, r *opencode.Rule, reading intent.Reading) string {
	advice := addForV1(reading)
	if len(reading.Meant) > 1 {
		advice += "; these also match that path inside a project" + addForNeighbours(reading)
	}
	isException := func(later *opencode.Rule) bool {
		return later.Item.Start > r.Item.Start && later.Effect == policy.Allow && opencode.IsAnchored(later.Resource)
	}
	if s := p.segmentOf(r); s != nil && slices.ContainsFunc(s.overlapping(r.Scope), isException) {
		advice += "; its exceptions need such twins too"
	}
	return advice
}

// addForV1 advises rules beside the one with a full path, which V2 still needs.
func addForV1(reading intent.Reading) string {
	return fmt.Sprintf("add the same rule for %s, and keep this one for V2", words.Quoted(reading.Meant))
}

// addForNeighbours is for a path through folders that may hold projects, from which V1 sees only its end.
func addForNeighbours(reading intent.Reading) string {
	path := reading.Meant[len(reading.Meant)-1]
	names := strings.Split(strings.TrimRight(path, "/*"), "/")
	if len(names) < 3 || strings.IndexAny(path, ".*") == 0 {
		return ""
	}
	end := strings.TrimPrefix(path, strings.Join(names[:len(names)-2], "/"))
	return fmt.Sprintf("; for projects beside it, add %q too", "*"+end)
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
