package intent

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"ocvet/internal/lazy"
	"ocvet/internal/spelling"
)

// This file undoes what word processors, chat programs and web pages do to text.

// IsMangling reports whether the slip is a character that cannot be told from the right one at a glance.
func (s Slip) IsMangling() bool { return s <= Lookalike }

// Unmangle reads a name that has only plain characters, such as an action.
func Unmangle(name string) Reading { return read(Context{}, name, corrections[:Quoted+1]) }

// ifChanged returns the corrected text, or nil if it is the same or nothing is left.
func ifChanged(pattern, corrected string) []string {
	if corrected == pattern || corrected == "" {
		return nil
	}
	return []string{corrected}
}

// standsFor reports whether a character is one that editors put in place of some plain text.
func standsFor(r rune, plain ...string) bool {
	lookalike, found := spelling.LookalikeOf(r)
	return found && slices.Contains(plain, lookalike.Plain)
}

// dropInvisible keeps the joiners and selectors of emoji and of some scripts, where they follow such letters.
func dropInvisible(_ Context, pattern string) []string {
	previous := ' '
	return ifChanged(pattern, strings.Map(func(r rune) rune {
		shapesLetters := unicode.In(r, unicode.Join_Control, unicode.Variation_Selector)
		if standsFor(r, "") && (!shapesLetters || previous <= unicode.MaxLatin1) {
			return -1
		}
		previous = r
		return r
	}, pattern))
}

// replaceOddSpaces knows that the names of files may hold other spaces than the no-break one.
func replaceOddSpaces(c Context, pattern string) []string {
	return ifChanged(pattern, strings.Map(func(r rune) rune {
		if r == '\u00a0' || standsFor(r, " ") && !c.isPath() {
			return ' '
		}
		return r
	}, pattern))
}

// straightenQuotes takes off those around the pattern, which were meant for
// YAML. Inside a path they may be part of a name.
func straightenQuotes(c Context, pattern string) []string {
	isCurly := func(r rune) bool { return standsFor(r, `"`, "'") }
	isQuote := func(r rune) bool { return isCurly(r) || r == '"' || r == '\'' }
	if !strings.ContainsFunc(pattern, isCurly) {
		return nil
	}
	inner := pattern
	if strings.IndexFunc(pattern, isCurly) == 0 {
		inner = strings.TrimFunc(pattern, isQuote)
	}
	return ifChanged(pattern, strings.Map(func(r rune) rune {
		switch {
		case c.isPath() || !isCurly(r):
			return r
		case standsFor(r, `"`):
			return '"'
		default:
			return '\''
		}
	}, inner))
}

func isDash(r rune) bool { return standsFor(r, "-") }

// longDash is a dash that starts a long option, or an em dash, which is what two hyphens become.
var longDash = lazy.Regexp(`(^|[ *])(?:—|[‐-―−]-?([a-z][a-z-]{3,}))`)

// replaceDashes keeps a dash in a path that stands beside a space or a digit, as in the titles of documents.
func replaceDashes(c Context, pattern string) []string {
	if !strings.ContainsFunc(pattern, isDash) || c.isPath() && strings.ContainsAny(pattern, " 0123456789") {
		return nil
	}
	meant := pattern
	if c.isShell() {
		meant = longDash().ReplaceAllString(pattern, "$1--$2")
	}
	return []string{strings.Map(func(r rune) rune {
		if isDash(r) {
			return '-'
		}
		return r
	}, meant)}
}

// lookalikes are those of the signs that mean something in a pattern. Other characters may be part of a name.
var lookalikes = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(
		"＊", "*", "∗", "*", "⁎", "*", "✱", "*", "／", "/", "⁄", "/", "．", ".", "˜", "~", "～", "~", "∼", "~",
		"…", "...",
	)
})

func isPastASCII(r rune) bool { return r > unicode.MaxASCII }

func replaceLookalikes(_ Context, pattern string) []string {
	if !strings.ContainsFunc(pattern, isPastASCII) {
		return nil
	}
	words := strings.Split(lookalikes().Replace(pattern), " ")
	for i, word := range words {
		// A word of Latin letters, but for some that pass for them, is in no other script.
		hasLatin := strings.ContainsFunc(word, func(r rune) bool { return !isPastASCII(r) && unicode.IsLetter(r) })
		isForeignLetter := func(r rune) bool { return isPastASCII(r) && unicode.IsLetter(r) }
		plain := spelling.Plain(word)
		if hasLatin && strings.ContainsFunc(word, isForeignLetter) && !strings.ContainsFunc(plain, isPastASCII) {
			words[i] = plain
		}
	}
	return ifChanged(pattern, strings.Join(words, " "))
}

// misdecoded turns back the quotes, dashes and spaces of UTF-8 text that was read as Windows-1252.
var misdecoded = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(
		"â€œ", "“", "â€\u009d", "”", "â€˜", "‘", "â€™", "’", "â€“", "–", "â€”", "—", "â€", "”", "Â\u00a0", "\u00a0",
	)
})

func decodeAgain(_ Context, pattern string) []string {
	if !strings.ContainsAny(pattern, "âÂ") {
		return nil
	}
	return ifChanged(pattern, misdecoded().Replace(pattern))
}

func trimSpaces(c Context, pattern string) []string {
	meant := strings.TrimSpace(pattern)
	if strings.Trim(meant, "*?") == "" && c.isShell() { // it is about the space itself
		return nil
	}
	if c.isShell() {
		meant = strings.ReplaceAll(meant, "\t", " ")
	}
	for c.isShell() && strings.Contains(meant, "  ") {
		meant = strings.ReplaceAll(meant, "  ", " ")
	}
	return ifChanged(pattern, meant)
}

// unquote takes off a second pair of quotes. A shell pattern such as `*` is about the quotes themselves.
func unquote(c Context, pattern string) []string {
	if len(pattern) < 3 || !strings.ContainsAny(pattern[:1], "\"'`") {
		return nil
	}
	inner, closed := strings.CutSuffix(pattern[1:], pattern[:1])
	isAboutQuotes := c.isShell() && !strings.ContainsFunc(inner, unicode.IsLetter)
	if !closed || strings.Contains(inner, pattern[:1]) || isAboutQuotes {
		return nil
	}
	return []string{inner}
}

// unescapeStar undoes Markdown's escape. After a folder, a backslash is Windows' slash.
func unescapeStar(_ Context, pattern string) []string {
	meant := strings.ReplaceAll(pattern, ` \*`, " *")
	if strings.HasPrefix(meant, `\*`) {
		meant = meant[1:]
	}
	return ifChanged(pattern, meant)
}

// starAsUnderscore matches an underscore that is the last word, or all of a name but for its extension.
var starAsUnderscore = lazy.Regexp(`(^|[ /])_($|\.\w+$)`)

// replaceUnderscores undoes a Markdown formatter that took two stars for emphasis.
func replaceUnderscores(c Context, pattern string) []string {
	if !c.InMarkdown || !strings.Contains(pattern, "_") {
		return nil
	}
	return ifChanged(pattern, starAsUnderscore().ReplaceAllString(pattern, "$1*$2"))
}
