package secrets

import "strings"

// This file finds the strings under a key in the text of a config, which need not parse.

// literalsAfter returns, for each place where a key holds a value in the
// brackets, the insides of the strings up to the first closing bracket.
func literalsAfter(text, key, brackets string) [][]Match {
	var all [][]Match
	for rest := text; ; {
		_, afterKey, found := strings.Cut(rest, key)
		if !found {
			return all
		}
		value, hasColon := strings.CutPrefix(strings.TrimLeft(afterKey, blank), ":")
		rest = strings.TrimLeft(value, blank)
		if hasColon && strings.HasPrefix(rest, brackets[:1]) {
			literals, end := literalsUpTo(text, len(text)-len(rest), brackets[1])
			all = append(all, literals)
			rest = text[end:]
		}
	}
}

// literalsUpTo reads strings from an offset, until a closing bracket or a string that is not closed.
func literalsUpTo(text string, at int, closing byte) (literals []Match, end int) {
	for ; at < len(text) && text[at] != closing; at++ {
		if text[at] != '"' {
			continue
		}
		start := at + 1
		at = valueEnd(text, start, "\"\n")
		if !strings.HasPrefix(text[at:], `"`) {
			break
		}
		literals = append(literals, Match{Start: start, End: at})
	}
	return literals, at
}
