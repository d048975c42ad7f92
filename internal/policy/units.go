package policy

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// surrogateShift moves a UTF-16 surrogate to a rune that Go can hold. No
// real rune lands there, since all from that plane are split first.
const surrogateShift = 0x10000

// normalize turns backslashes into slashes and gives each UTF-16 unit a rune
// of its own, so that `?` counts as it does in JavaScript.
func normalize(text string) string {
	if !needsNormalizing(text) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '\\':
			out.WriteByte('/')
		case r == 0:
			// The glob lexer reads NUL as the end of its input.
			out.WriteRune(surrogateShift)
		case r >= surrogateShift:
			high, low := utf16.EncodeRune(r)
			out.WriteRune(high + surrogateShift)
			out.WriteRune(low + surrogateShift)
		case r == utf8.RuneError:
			// The glob lexer refuses the replacement character.
			out.WriteRune(r + surrogateShift)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

func needsNormalizing(text string) bool {
	for i := range len(text) {
		if c := text[i]; c == '\\' || c == 0 || c >= utf8.RuneSelf {
			return true
		}
	}
	return false
}

// restore undoes what normalize did to runes.
func restore(normalized string) string {
	if !needsNormalizing(normalized) {
		return normalized
	}
	var units []uint16
	for _, r := range normalized {
		units = append(units, uint16(r%surrogateShift))
	}
	return string(utf16.Decode(units))
}
