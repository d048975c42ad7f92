package routes

import (
	"strings"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// allow is a shell rule that allows, taken apart at its first wildcard.
type allow struct {
	// rule is its place among the shell's rules.
	rule    int
	pattern *policy.Pattern
	// head is the text before the first wildcard. rest is what follows, without a closing " *".
	head, rest string
	// hasGap is set if text follows a wildcard, as in "git * status".
	hasGap bool
}

// newAllow takes a pattern apart. No line is built from the text of a
// substituted one, which may be a secret, but for the program's name.
func newAllow(rule int, pattern *policy.Pattern, substituted bool) *allow {
	text := pattern.String()
	a := &allow{rule: rule, pattern: pattern, head: opencode.LiteralStart(text)}
	if substituted {
		a.head, _, _ = strings.Cut(a.head, " ")
		return a
	}
	a.rest = strings.TrimSuffix(text[len(a.head):], " *")
	a.hasGap = strings.Trim(a.rest, "*? ") != ""
	return a
}

// endsInSeveralWords reports whether the pattern has an end that complete cannot supply.
func (a *allow) endsInSeveralWords() bool {
	text := a.pattern.String()
	end := text[strings.LastIndexAny(text, "*?")+1:]
	return a.hasGap && end != "" && !isWord(strings.TrimPrefix(end, " "))
}

// isWide reports whether the pattern admits commands of all sorts.
func (a *allow) isWide() bool { return a.hasGap || a.head == "" }

// complete makes a line match the pattern. What must follow a wildcard goes on
// an unused descriptor, where it changes nothing.
func (a *allow) complete(line attempt) (attempt, bool) {
	if a.pattern.Match(line.line) {
		return line, true
	}
	line.rare = true
	if line.kind() == Redirect && strings.HasPrefix(line.line, a.pattern.String()+" ") {
		line.line = "cd . && " + line.line
		line.hidesRedirect = true
		return line, true
	}
	if !a.hasGap || !strings.HasPrefix(line.line, a.head) || strings.Contains(a.rest, "'") {
		return line, false
	}
	pieces := strings.Split(strings.ReplaceAll(a.rest, "?", "x"), "*")
	middle := strings.TrimSpace(strings.Join(pieces[:len(pieces)-1], "x"))
	end := pieces[len(pieces)-1]
	if strings.Trim(middle, "x") != "" {
		line.line += " 3<<< '" + middle + "x'"
	}
	if end != "" {
		word := strings.TrimPrefix(end, " ")
		if !isWord(word) {
			return a.completeInQuotes(line, end)
		}
		if word[0] == '.' {
			word = "x" + word
		}
		line.line += " 3<<< " + word
	}
	return line, a.pattern.Match(line.line)
}

// completeInQuotes ends a line with several words, which works if the pattern lets more follow.
func (a *allow) completeInQuotes(line attempt, end string) (attempt, bool) {
	line.line += " 3<<< 'x" + end + " x'"
	return line, a.pattern.Match(line.line)
}

// isWord reports whether the shell takes a text as one word, just as it is.
func isWord(text string) bool {
	return text != "" && !strings.ContainsAny(text, " \t\r\n\"'`$\\|&;<>(){}[]#~!*?")
}
