package analyzers

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// This file reads patterns as their authors meant them, for unmatchable-pattern.

// usage is where a pattern stands.
type usage struct {
	action     string
	generation *opencode.Generation
	effect     policy.Effect
	home       string
	markdown   bool
}

func (u usage) isShell() bool { return u.action == u.generation.Shell }
func (u usage) isPath() bool  { return slices.Contains(opencode.PathActions, u.action) }

// reading is what a pattern was meant to be.
type reading struct {
	meant []string
	// cause says why the pattern as written is not that. It is empty if it is.
	cause string
	// absolute is the pattern as a full path, for a host that sees none.
	absolute string
	// action is the one to write it under, and advice what to do, if rewriting it is not enough.
	action, advice string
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
	{"a comma is plain text", splitAtCommas},
	{"braces are plain text", expandBraces},
	{"brackets are plain text", expandBrackets},
	{"OpenCode never puts ./ before a path", trimDotSlash},
	{"a path in the project has no / before it", trimRoot},
	{"OpenCode asks external_directory only about whole folders", moveToRead},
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

var hostOnly = regexp.MustCompile(`^(https?://|domain:)?((\*\.?)?[a-z0-9][a-z0-9.-]*\.[a-z]{2,})(/.*|\*)?$`)

func addScheme(u usage, pattern string, _ *reading) []string {
	if u.action != "webfetch" {
		return nil
	}
	match := hostOnly.FindStringSubmatch(pattern)
	if match == nil {
		return nil
	}
	address, hasScheme := match[2]+cmp.Or(match[4], "/*"), strings.HasPrefix(match[1], "http") || match[3] != ""
	switch {
	case !hasScheme:
		return []string{"https://" + address, "http://" + address}
	case match[4] == "":
		return []string{strings.TrimPrefix(match[1], "domain:") + address}
	default:
		return nil
	}
}
