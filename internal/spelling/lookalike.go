package spelling

import (
	"fmt"
	"strings"
	"unicode"
)

// Lookalike is a character that editors, chat windows and web pages put in place of a plain one.
type Lookalike struct {
	Rune rune
	// Plain is what was typed. It is empty for a character that cannot be seen.
	Plain string
	name  string
}

func (l Lookalike) String() string { return fmt.Sprintf("%s (%U)", l.name, l.Rune) }

// Letters of other scripts, and the Latin ones that they pass for.
const (
	foreignLetters = "аеорсухіѕкοԁ"
	latinLetters   = "aeopcyxiskod"
)

// LookalikeOf reports whether a character stands for a plain one, or for none.
func LookalikeOf(r rune) (Lookalike, bool) {
	const fullWidthOffset = '！' - '!'
	found := Lookalike{Rune: r}
	switch {
	case r <= unicode.MaxASCII:
		return found, false
	case strings.ContainsRune("“”„‟«»", r):
		found.Plain, found.name = `"`, "a curly quote"
	case strings.ContainsRune("‘’‚‛", r):
		found.Plain, found.name = "'", "a curly quote"
	case r == '\u00a0':
		found.Plain, found.name = " ", "a no-break space"
	case unicode.Is(unicode.Z, r):
		found.Plain, found.name = " ", "an unusual space"
	case unicode.Is(unicode.Cf, r):
		found.name = "an invisible character"
	case strings.ContainsRune("‐‑‒–—―−", r):
		found.Plain, found.name = "-", "a long dash"
	case strings.ContainsRune("•◦▪", r):
		found.Plain, found.name = "-", "a bullet"
	case '！' <= r && r <= '～':
		found.Plain, found.name = string(r-fullWidthOffset), "a full-width character"
	case strings.ContainsRune(foreignLetters, r):
		before, _, _ := strings.Cut(foreignLetters, string(r))
		found.Plain, found.name = string(latinLetters[len([]rune(before))]), "a letter of another script"
	default:
		return found, false
	}
	return found, true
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
