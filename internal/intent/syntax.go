package intent

import (
	"slices"
	"strings"
	"sync"

	"ocvet/internal/lazy"
	"ocvet/internal/opencode"
	"ocvet/internal/workspace"
)

// This file reads the syntax of other tools: calls, regular expressions and globs.

var toolCall = lazy.Regexp(`^([A-Z]\w+|bash|shell)\((.*)\)$`)

// SplitToolCall takes apart a rule in Claude Code's form, such as Bash(git push:*).
func SplitToolCall(text string) (tool, pattern string, ok bool) {
	if !strings.HasSuffix(text, ")") {
		return "", "", false
	}
	match := toolCall().FindStringSubmatch(text)
	if match == nil {
		return "", "", false
	}
	return match[1], match[2], true
}

func unwrapToolCall(_ Context, pattern string) []string {
	if _, inner, ok := SplitToolCall(pattern); ok {
		return []string{inner}
	}
	return nil
}

// replaceCatchAllWord leaves skills and agents alone, which may have such a name.
func replaceCatchAllWord(c Context, pattern string) []string {
	isWord := slices.Contains([]string{"default", "all", "any", "else", "other", "others", "otherwise"}, pattern)
	if !isWord || !c.isShell() && !c.isPath() && c.Action != "webfetch" || c.find(pattern) != workspace.Missing {
		return nil
	}
	return []string{"*"}
}

// trimMention corrects the way that a person calls an agent or a skill in a prompt.
func trimMention(c Context, pattern string) []string {
	switch c.Action {
	case c.Generation.Subagent:
		return ifChanged(pattern, strings.TrimPrefix(pattern, "@"))
	case opencode.SkillAction:
		return ifChanged(pattern, strings.TrimPrefix(pattern, "/"))
	default:
		return nil
	}
}

var commandAfterComma = lazy.Regexp(`\*,( |[a-z][\w-]*[ *])`)

// listsCommands reports whether a comma stands after a wildcard, or before the name of a program.
func listsCommands(pattern string) bool {
	_, second, _ := strings.Cut(pattern, ", ")
	return commandAfterComma().MatchString(pattern) || isProgram(ProgramOf(second))
}

// splitList takes apart several patterns that were written as one.
func splitList(c Context, pattern string) []string {
	var parts []string
	switch {
	case !strings.ContainsAny(pattern, ",|") || strings.ContainsAny(pattern, `{"'`):
		return nil
	case c.isPath():
		parts = strings.FieldsFunc(pattern, func(r rune) bool { return r == ',' || r == '|' || r == ' ' })
		if slices.ContainsFunc(parts, func(part string) bool { return !strings.ContainsAny(part, "*.~") }) {
			return nil
		}
	case c.isShell() && listsCommands(pattern), c.Action == opencode.SkillAction:
		for part := range strings.SplitSeq(pattern, ",") {
			parts = append(parts, strings.TrimSpace(part))
		}
	}
	if len(parts) < 2 || slices.Contains(parts, "") {
		return nil
	}
	return parts
}

var (
	regexSign = lazy.Regexp(strings.Join([]string{
		`^\^`, `[\w*)]\$$`, // an anchor
		`\\s[+*]`,
		`\([\w -]+\|[\w |-]+\)`, // a choice
		`^\.\*\\\.`,             // any name, then an escaped dot
		`^(git|npm|docker|kubectl) \w+ ?\.\*$`,
		`^(sudo|git|gh|npm|npx|docker|kubectl|terraform|curl|wget|ssh) ?\.\*$`,
		`^/\^.+/i?$`, // between slashes, as in JavaScript
	}, "|"))
	// dotOperand matches a command that is often given ".", the working folder.
	dotOperand  = lazy.Regexp(`^(git (add|checkout|restore|reset|rm|clean)|docker build) \.\*$`)
	regexChoice = lazy.Regexp(`@?\((?:\?:)?([^()]*\|[^()]*)\)`)
	regexParts  = sync.OnceValue(func() *strings.Replacer {
		return strings.NewReplacer(
			`\s+`, " ", `\s*`, " ", `\s`, " ", `\b`, "", ".*", "*", ".+", "*", `\.`, ".", `\/`, "/", `\-`, "-",
		)
	})
)

// IsRegex reports whether a pattern is evidently a regular expression.
func IsRegex(pattern string) bool {
	mayBe := strings.ContainsAny(pattern, `^$\(`) || strings.HasSuffix(pattern, ".*")
	return mayBe && regexSign().MatchString(pattern) && !dotOperand().MatchString(pattern)
}

// translateRegex turns each choice into braces, which a later correction expands.
func translateRegex(c Context, pattern string) []string {
	// Among paths it is for the names that start with a dot.
	if pattern == ".*" && !c.isFile() && c.Action != "grep" && c.Action != "glob" {
		return []string{"*"}
	}
	if !IsRegex(pattern) {
		return nil
	}
	if strings.HasPrefix(pattern, "/^") {
		pattern = pattern[1:max(1, strings.LastIndex(pattern, "/"))]
	}
	plain := strings.TrimSuffix(strings.TrimPrefix(pattern, "^"), "$")
	plain = regexChoice().ReplaceAllStringFunc(plain, func(choice string) string {
		return "{" + strings.ReplaceAll(regexChoice().FindStringSubmatch(choice)[1], "|", ",") + "}"
	})
	plain = regexParts().Replace(plain)
	if strings.HasSuffix(plain, " ") {
		plain += "*"
	}
	return []string{plain}
}

// group is a part of a pattern that stands for one of several texts.
type group struct {
	start, end int
	choices    []string
}

// expand replaces each group that firstGroup finds with each of its choices. It
// returns nil if there is no group.
func expand(pattern string, firstGroup func(string) group) []string {
	var done []string
	open := []string{pattern}
	for len(open) > 0 && len(done)+len(open) <= 4*mostAlternatives {
		text := open[0]
		open = open[1:]
		g := firstGroup(text)
		if g.choices == nil {
			done = append(done, text)
		}
		for _, choice := range g.choices {
			open = append(open, text[:g.start]+choice+text[g.end:])
		}
	}
	if len(done) == 1 && done[0] == pattern {
		return nil
	}
	return done
}

var braces = lazy.Regexp(`(^|[^$%])\{([^{}:'"]*,[^{}:'"]*)\}`)

func expandBraces(_ Context, pattern string) []string {
	if !strings.Contains(pattern, "{") {
		return nil
	}
	return expand(pattern, firstBraces)
}

func firstBraces(text string) group {
	match := braces().FindStringSubmatchIndex(text)
	if match == nil {
		return group{}
	}
	choices := strings.Split(text[match[4]:match[5]], ",")
	for i := range choices {
		choices[i] = strings.TrimSpace(choices[i])
	}
	return group{start: match[3], end: match[1], choices: choices}
}

var brackets = lazy.Regexp(`\[([!^]?[\w-]+)\]`)

// installsExtras matches a Python package with its extras, as in pip install .[dev].
var installsExtras = lazy.Regexp(`\b(pip3?|pipx|uv|uvx|poetry|pdm)\b.*[\w.*]\[\w+\]`)

func expandBrackets(c Context, pattern string) []string {
	if !strings.Contains(pattern, "[") || c.isShell() && installsExtras().MatchString(pattern) {
		return nil
	}
	return expand(pattern, func(text string) group { return firstBrackets(c, text) })
}

// The longest set and range of characters that are spelt out.
const (
	longestSet   = 4
	longestRange = 10
)

// firstBrackets leaves a word in brackets alone, as routes such as [id] are real folders.
func firstBrackets(c Context, text string) group {
	match := brackets().FindStringSubmatchIndex(text)
	if match == nil {
		return group{}
	}
	g := group{start: match[0], end: match[1]}
	set := text[match[2]:match[3]]
	startsName := g.start == 0 || text[g.start-1] == '/'
	endsName := g.end == len(text) || text[g.end] == '/' || text[g.end] == '.'
	switch {
	case len(set) >= 3 && set[1] == '-':
		g.choices = rangeChoices(set)
	case len(set) > longestSet, strings.ContainsAny(set, "!^"), startsName && endsName && c.isPath():
	default:
		g.choices = strings.Split(set, "")
	}
	return g
}

func rangeChoices(set string) []string {
	first := set[0]
	last := set[2]
	if len(set) > 3 || first >= last || last-first >= longestRange {
		return []string{"?"}
	}
	var choices []string
	for c := first; c <= last; c++ {
		choices = append(choices, string(c))
	}
	return choices
}
