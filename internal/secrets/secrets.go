// Package secrets finds keys and tokens in text, to report them and to mask
// them. It reads raw text, so it works on files that do not parse.
package secrets

import (
	"slices"
	"strings"
)

// Match is a range of text that may be secret.
type Match struct {
	Start, End int
	// Sure is set if it is worth a finding, and not only a mask.
	Sure bool
}

// Find returns the ascending, disjoint ranges that may be secret: tokens of a
// known form, values under a telling name, and passwords in URLs and command lines.
func Find(text string) []Match {
	var matches []Match
	for start := 0; start < len(text); {
		end := wordEnd(text, start)
		if match, found := secretAt(text, start, end); found {
			matches = append(matches, match)
			end = match.End
		}
		start = end + 1
	}
	return matches
}

// secretAt returns the secret that a word is, or that it introduces.
func secretAt(text string, start, end int) (match Match, found bool) {
	word := text[start:end]
	if strings.HasPrefix(word, "-") {
		if match, found := passwordAtFlag(text, start, end); found {
			return match, true
		}
	}
	if match, found := passwordAtOperand(text, start, end); found {
		return match, true
	}
	switch {
	case len(word) < len("key"):
		return Match{}, false
	case isKnownToken(word):
		match = Match{Start: start, End: end, Sure: !isStub(word)}
		found = looksRandom(word)
	case strings.HasPrefix(text[end:], "://"):
		match, found = urlPassword(text, end+len("://"))
	case word == "echo" || word == "printf":
		match, found = pipedPassword(text, end)
	case word == "sudo" || word == "--password-stdin" || word == "--with-token" || word == "kinit":
		match, found = hereStringPassword(text, start)
	case slices.Contains(oraclePrograms, word):
		match, found = oraclePassword(text, end)
	case word == "thin" && strings.HasSuffix(text[:start], "oracle:") && strings.HasPrefix(text[end:], ":"):
		match, found = oraclePassword(text, end+len(":"))
	case word == "xfreerdp":
		match, found = remoteDesktopPassword(text, end)
	case word == "htpasswd":
		match, found = htpasswdPassword(text, end)
	case IsName(word):
		match, found = valueAfter(text, word, end)
	case endsGoAddress(text, end) && strings.HasSuffix(text[:start], ":"):
		match, found = asPassword(text, Match{Start: start, End: end})
	}
	if found {
		return match, true
	}
	// A commit that pins a version, as in plugin#COMMIT, is jumbled but not secret.
	pinsVersion := strings.HasSuffix(text[:start], "#") || strings.HasSuffix(text[:start], "@")
	// Advice names a saved approval by its id, which is no secret either.
	isApproval := strings.HasPrefix(word, "psv_")
	return Match{Start: start, End: end}, isJumbled(word) && !pinsVersion && !isApproval
}

// endsGoAddress reports whether Go's form of a MySQL address goes on here. A shell cuts it off at its bracket.
func endsGoAddress(text string, at int) bool {
	return strings.HasPrefix(text[at:], "@") && slices.Contains([]string{"tcp", "unix"}, text[at+1:wordEnd(text, at+1)])
}

func wordEnd(text string, at int) int {
	for at < len(text) && isWordByte(text[at]) {
		at++
	}
	return at
}

func isWordByte(c byte) bool {
	return 'a' <= lower(c) && lower(c) <= 'z' || '0' <= c && c <= '9' || c == '_' || c == '-' || c == '.'
}

const blank = " \t\r\n"

// lower folds an ASCII letter. What it makes of other bytes is no letter.
func lower(c byte) byte { return c | 0x20 }
