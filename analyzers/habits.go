package analyzers

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"ocvet/internal/host"
	"ocvet/internal/policy"
)

// This file reads patterns as their authors meant them, for unmatchable-pattern.

// usage is where a pattern stands.
type usage struct {
	action     string
	generation *host.Generation
	effect     policy.Effect
}

func (u usage) isShell() bool { return u.action == u.generation.Shell }
func (u usage) isPath() bool  { return slices.Contains(host.PathActions, u.action) }

// reading is what a pattern was meant to be.
type reading struct {
	meant []string
	// cause says why the pattern as written is not that. It is empty if it is.
	cause string
	// absolute is the pattern as a full path, for a host that sees none.
	absolute string
	// bare is set for a command without arguments, and minor if little is missed.
	bare, minor bool
}

// habit is a way of writing that OpenCode does not share. mend returns what a
// pattern should be, or nothing if it does not have the habit.
type habit struct {
	cause string
	mend  func(u usage, pattern string, r *reading) []string
}

var habits = []habit{
	{"OpenCode has no Tool(…) form", unwrapToolCall},
	{"a colon before * is plain text", mendColonStar},
	{"a regular expression is plain text", mendRegex},
	{"OpenCode does not expand this variable", mendVariable},
	{"braces are plain text", expandBraces},
	{"brackets are plain text", expandBrackets},
	{"OpenCode never puts ./ before a path", trimDotSlash},
	{"it names the folder and nothing in it", enterFolder},
	{"OpenCode V1 sees only paths relative to the git root", makeRelative},
	{"**/ needs a slash there", addTopLevel},
	{"OpenCode sees the whole URL", addScheme},
	{"it matches only the command with no further argument", addArguments},
}

// mostAlternatives bounds what nested braces can grow to.
const mostAlternatives = 32

func readHabits(u usage, pattern string) reading {
	r := reading{meant: []string{pattern}}
	for _, h := range habits {
		var next []string
		for _, one := range r.meant {
			wasMinor := r.minor
			mended := h.mend(u, one, &r)
			switch {
			case mended == nil:
				mended = []string{one}
			case r.cause != "":
				r.minor = wasMinor
			default:
				r.cause = h.cause
			}
			next = append(next, mended...)
		}
		r.meant = slices.Compact(next[:min(len(next), mostAlternatives)])
	}
	return r
}

func unwrapToolCall(_ usage, pattern string, _ *reading) []string {
	if call := toolCall.FindStringSubmatch(pattern); call != nil {
		return []string{call[2]}
	}
	return nil
}

// taskRunners have tasks with a colon in their names, such as test:unit.
var taskRunners = []string{"npm", "pnpm", "yarn", "bun", "deno", "mise", "task", "just", "rake", "rails", "nx", "turbo", "php", "composer", "mvn", "gradle", "./gradlew", "bundle", "make"}

func mendColonStar(u usage, pattern string, _ *reading) []string {
	command, found := strings.CutSuffix(pattern, ":*")
	parts := strings.Fields(command)
	if !found || !u.isShell() || len(parts) == 0 || strings.ContainsAny(command[len(command)-1:], " *") || strings.HasSuffix(command, "http") || strings.HasSuffix(command, "https") {
		return nil
	}
	if len(parts) > 1 && slices.Contains(taskRunners, parts[0]) && !slices.Contains([]string{"run", "install", "publish", "add", "exec", "uninstall"}, parts[len(parts)-1]) {
		return nil
	}
	return []string{command + " *"}
}

var (
	regexSign   = regexp.MustCompile(`^\^|[\w*)]\$$|\\s[+*]|\([\w -]+\|[\w |-]+\)|^\.\*\\\.|^(git|npm|docker|kubectl) \w+ ?\.\*$`)
	regexChoice = regexp.MustCompile(`\((?:\?:)?([^()]*\|[^()]*)\)`)
	regexParts  = strings.NewReplacer(`\s+`, " ", `\s*`, " ", `\s`, " ", `\b`, "", ".*", "*", ".+", "*", `\.`, ".", `\/`, "/", `\-`, "-")
)

func isRegex(pattern string) bool {
	return (strings.ContainsAny(pattern, `^$\(`) || strings.HasSuffix(pattern, ".*")) && regexSign.MatchString(pattern)
}

func mendRegex(_ usage, pattern string, _ *reading) []string {
	if !isRegex(pattern) {
		return nil
	}
	plain := regexChoice.ReplaceAllStringFunc(strings.TrimSuffix(strings.TrimPrefix(pattern, "^"), "$"), func(choice string) string {
		return "{" + strings.ReplaceAll(regexChoice.FindStringSubmatch(choice)[1], "|", ",") + "}"
	})
	if plain = regexParts.Replace(plain); strings.HasSuffix(plain, " ") {
		plain += "*"
	}
	return []string{plain}
}

// mendVariable leaves shell patterns alone, where $NAME matches a command as it is typed.
func mendVariable(u usage, pattern string, _ *reading) []string {
	for _, home := range []string{"${HOME}", "${env:HOME}", "%USERPROFILE%", "$env:USERPROFILE"} {
		if rest, found := strings.CutPrefix(pattern, home); found && u.isPath() {
			return []string{"~" + rest}
		}
	}
	if !u.isPath() || !strings.Contains(pattern, "$") || strings.HasPrefix(pattern, "$HOME") || !host.ShellVariable.MatchString(pattern) {
		return nil
	}
	return []string{host.ShellVariable.ReplaceAllString(pattern, "{env:$1$2}")}
}

var braces = regexp.MustCompile(`(^|[^$%])\{([^{}:'"]*,[^{}:'"]*)\}`)

func expandBraces(_ usage, pattern string, _ *reading) []string {
	if !strings.Contains(pattern, "{") {
		return nil
	}
	return expand(pattern, func(text string) (int, int, []string) {
		match := braces.FindStringSubmatchIndex(text)
		if match == nil {
			return 0, 0, nil
		}
		choices := strings.Split(text[match[4]:match[5]], ",")
		for i := range choices {
			choices[i] = strings.TrimSpace(choices[i])
		}
		return match[3], match[1], choices
	})
}

var brackets = regexp.MustCompile(`\[([!^]?[\w-]+)\]`)

// expandBrackets leaves a word in brackets alone, as routes such as [id] are real folders.
func expandBrackets(u usage, pattern string, _ *reading) []string {
	if !strings.Contains(pattern, "[") {
		return nil
	}
	return expand(pattern, func(text string) (int, int, []string) {
		match := brackets.FindStringSubmatchIndex(text)
		if match == nil {
			return 0, 0, nil
		}
		set := text[match[2]:match[3]]
		wholeName := (match[0] == 0 || text[match[0]-1] == '/') && (match[1] == len(text) || strings.ContainsAny(text[match[1]:match[1]+1], "/."))
		switch isRange := len(set) >= 3 && set[1] == '-'; {
		case isRange && set[0] < set[2] && len(set) == 3 && set[2]-set[0] < 10:
			var choices []string
			for c := set[0]; c <= set[2]; c++ {
				choices = append(choices, string(c))
			}
			return match[0], match[1], choices
		case isRange:
			return match[0], match[1], []string{"?"}
		case len(set) > 4 || strings.ContainsAny(set, "!^") || wholeName && u.isPath():
			return 0, 0, nil
		default:
			return match[0], match[1], strings.Split(set, "")
		}
	})
}

// expand replaces each group that next finds with each of its choices. It
// returns nothing if there is no group.
func expand(pattern string, next func(string) (start, end int, choices []string)) []string {
	var done []string
	for open := []string{pattern}; len(open) > 0 && len(done)+len(open) <= 4*mostAlternatives; open = open[1:] {
		start, end, choices := next(open[0])
		if choices == nil {
			done = append(done, open[0])
		}
		for _, choice := range choices {
			open = append(open, open[0][:start]+choice+open[0][end:])
		}
	}
	if len(done) == 1 && done[0] == pattern {
		return nil
	}
	return done
}

func trimDotSlash(u usage, pattern string, _ *reading) []string {
	if rest, found := strings.CutPrefix(pattern, "./"); found && rest != "" && (u.action == "read" || u.action == "edit") {
		return []string{rest}
	}
	return nil
}

var knownFolders = []string{".ssh", ".aws", ".gnupg", ".kube", ".azure", ".docker", ".git", "node_modules", "secrets", ".secrets"}

func enterFolder(u usage, pattern string, _ *reading) []string {
	switch name := path.Base(pattern); {
	case !u.isPath() || strings.HasSuffix(pattern, "*") || strings.HasSuffix(pattern, "?"):
		return nil
	case strings.HasSuffix(pattern, "/") || slices.Contains(knownFolders, name):
	case u.action != "external_directory" || strings.Contains(strings.TrimPrefix(name, "."), "."):
		return nil
	}
	return []string{strings.TrimSuffix(pattern, "/") + "/*"}
}

func makeRelative(u usage, pattern string, r *reading) []string {
	if !u.generation.RelativePaths || u.action != "read" && u.action != "edit" {
		return nil
	}
	for prefix, relative := range map[string]string{"~/": "*/", "$HOME/": "*/", "/": "*../"} {
		if rest, found := strings.CutPrefix(pattern, prefix); found {
			r.absolute = cmp.Or(r.absolute, pattern)
			if parts := strings.SplitN(rest, "/", 3); prefix == "/" && len(parts) == 3 && (parts[0] == "home" || parts[0] == "Users") {
				relative, rest = "*/", parts[2]
			}
			if strings.Trim(rest, "*/") == "" {
				return []string{"../*"}
			}
			return []string{relative + rest}
		}
	}
	return nil
}

// homeFolders are hardly ever at the top of a project.
var homeFolders = []string{".ssh", ".aws", ".gnupg", ".kube", ".azure", ".docker", ".config", ".local", ".cache", "Library", ".netrc", "id_", ".gcloud", ".password-store"}

func addTopLevel(u usage, pattern string, r *reading) []string {
	if u.action != "read" && u.action != "edit" {
		return nil
	}
	before, after, found := strings.Cut(pattern, "**/")
	if !found || after == "" || before != "" && !strings.HasSuffix(before, "/") {
		return nil
	}
	r.minor = u.effect == policy.Allow || slices.ContainsFunc(homeFolders, func(name string) bool { return strings.HasPrefix(after, name) })
	if strings.HasPrefix(after, "*") { // one star already crosses folders
		return []string{before + after}
	}
	return []string{pattern, before + after}
}

var bareHost = regexp.MustCompile(`^[a-z0-9][a-z0-9.-]*\.[a-z]{2,}(/|\*|$)`)

func addScheme(u usage, pattern string, _ *reading) []string {
	if u.action != "webfetch" || !bareHost.MatchString(pattern) {
		return nil
	}
	if !strings.ContainsAny(pattern, "/*") {
		pattern += "/*"
	}
	return []string{"https://" + pattern, "http://" + pattern}
}

// completeAlone are commands that do something else when they are bare: they
// print the environment, or run what is piped in.
var completeAlone = []string{
	"env", "printenv", "set", "export", "declare", "history", "sh", "bash", "zsh", "fish", "dash", "python", "python3", "node", "perl", "ruby",
}

func addArguments(u usage, pattern string, r *reading) []string {
	parts := strings.Fields(pattern)
	if !u.isShell() || u.effect == policy.Allow || len(parts) == 0 || strings.HasSuffix(pattern, "*") || strings.HasPrefix(pattern, "*") {
		return nil
	}
	// A rule that ends in an operand, as rm -rf / does, is about that very command.
	if last := parts[len(parts)-1]; len(parts) > 1 && strings.ContainsAny(last, "/.~*$?=:") || slices.Contains(completeAlone, pattern) {
		return nil
	}
	r.bare = true
	return []string{strings.TrimSpace(pattern) + " *"}
}
