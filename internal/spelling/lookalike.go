package spelling

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Lookalike is a character that editors, chat windows and web pages put in place of a plain one.
type Lookalike struct {
	// Plain is what was typed. It is empty for a character that cannot be seen.
	Plain     string
	name      string
	character rune
}

func (l Lookalike) String() string { return fmt.Sprintf("%s (%U)", l.name, l.character) }

// Letters of other scripts, and the Latin ones that they pass for.
const (
	foreignLetters = "аеорсухіѕкοԁ"
	latinLetters   = "aeopcyxiskod"
)

// LookalikeOf reports whether a character stands for a plain one, or for none.
func LookalikeOf(r rune) (Lookalike, bool) {
	plain, name := plainFor(r)
	return Lookalike{Plain: plain, name: name, character: r}, name != ""
}

// plainFor returns what a character stands for, and its name. The name is empty if it is no lookalike.
func plainFor(r rune) (plain, name string) {
	const fullWidthOffset = '！' - '!'
	switch {
	case r <= unicode.MaxASCII:
		return "", ""
	case strings.ContainsRune("“”„‟«»", r):
		return `"`, "a curly quote"
	case strings.ContainsRune("‘’‚‛", r):
		return "'", "a curly quote"
	case r == '\u00a0':
		return " ", "a no-break space"
	case unicode.Is(unicode.Z, r):
		return " ", "an unusual space"
	case unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point):
		return "", "an invisible character"
	case strings.ContainsRune("‐‑‒–—―−─━", r):
		return "-", "a long dash"
	case strings.ContainsRune("•◦▪", r):
		return "-", "a bullet"
	case '！' <= r && r <= '～':
		return string(r - fullWidthOffset), "a full-width character"
	case strings.ContainsRune(foreignLetters, r):
		return string(latinLetters[slices.Index([]rune(foreignLetters), r)]), "a letter of another script"
	default:
		return "", ""
	}
}

// FirstLookalike returns the first character of a text that stands for a plain one, or for none.
func FirstLookalike(text string) (Lookalike, bool) {
	for _, r := range text {
		if found, ok := LookalikeOf(r); ok {
			return found, true
		}
	}
	return Lookalike{}, false
}

// Plain returns a text as it was typed, before anything replaced its characters.
func Plain(text string) string {
	if _, mangled := FirstLookalike(text); !mangled {
		return text
	}
	var plain strings.Builder
	for _, r := range text {
		if found, ok := LookalikeOf(r); ok {
			plain.WriteString(found.Plain)
		} else {
			plain.WriteRune(r)
		}
	}
	return plain.String()
}

// Word returns a key or a keyword as it was typed, without quotes or blanks around it.
func Word(text string) string { return strings.Trim(Plain(text), " \t\"'`") }
