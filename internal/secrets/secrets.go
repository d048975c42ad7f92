// Package secrets finds keys and tokens in text, to report them and to mask
// them. It reads raw text, so it works on files that do not parse.
package secrets

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// Match is a range of text that may be secret.
type Match struct {
	Start, End int
	// Sure is set if it is worth a finding, and not only a mask.
	Sure bool
}

const (
	shortestToken = 20
	shortestValue = 8
)

var (
	knownToken = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(sk-|[sr]k_(live|test)_|gh[pousr]_|github_pat_|glpat-|xox[a-eprs]-|fc-[0-9a-f]{32}$|(AKIA|ASIA)[A-Z0-9]{16}$|AIza|hf_|gsk_|xai-|pplx-|nvapi-|` +
			`npm_|tvly-|ctx7sk-|lin_api_|ntn_|figd_|sbp_|sntry[su]_|phx_|dop_v1_|eyJ[\w-]+\.eyJ)`)
	})
	passwordName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)passw|passphrase|(^|_)pass($|_)`) })
	// place matches a file or a resource's name, which says where a secret is.
	place = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(arn:|[A-Za-z]:[\\/])|\.(json|pem|key|p12|pfx|crt|txt|ya?ml|env)$`)
	})
	variable = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(\$[{(]|\$[A-Z_][A-Z\d_]*$|\$[a-z_]+$|\$env:|%\w+%$)`)
	})
	// Names end with one of these, once case and separators are gone.
	secretNames   = []string{"key", "token", "secret", "password", "passwd", "passphrase", "pwd", "authorization", "credential", "credentials", "cookie", "auth", "bearer"}
	harmlessKeys  = []string{"publickey", "publishablekey", "cachekey", "projectkey", "sortkey", "hotkey", "leaderkey", "gpgkey", "signingkey", "kmskey", "oauth"}
	secretParts   = []string{"KEY", "KEYS", "TOKEN", "SECRET", "PASS", "PASSWORD", "PAT"}
	harmlessParts = []string{"PUBLIC", "PUBLISHABLE", "ID", "PATH", "FILE", "DIR", "URL", "NAME", "LIMIT", "GPG", "SIGNING", "KMS"}
	stubWords     = []string{"your", "xxx", "example", "changeme", "change-me", "placeholder", "redacted", "replace", "dummy", "insert", "here", "todo", "...", "***", "not-needed", "no-key"}
)

func isWordByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '_' || c == '-' || c == '.'
}

// Find returns the ascending, disjoint ranges that may be secret: tokens of a
// known form, values under a telling name, and passwords in URLs.
func Find(text string) []Match {
	var matches []Match
	for start := 0; start < len(text); start++ {
		end := start
		for end < len(text) && isWordByte(text[end]) {
			end++
		}
		word := text[start:end]
		match, found := Match{}, false
		switch {
		case len(word) < len("key"):
		case len(word) >= shortestToken && knownToken().MatchString(word):
			match, found = Match{start, end, looksRandom(word) && !isStub(word)}, looksRandom(word)
		case strings.HasPrefix(text[end:], "://"):
			match, found = urlPassword(text, end+len("://"))
		case isSecretName(word) || isSecretVariable(word):
			match, found = valueAfter(text, word, end)
		}
		// It is only masked, and not if it pins a version, as in plugin#COMMIT.
		if !found && len(word) >= shortestToken && isJumbled(word) && !strings.HasSuffix(text[:start], "#") && !strings.HasSuffix(text[:start], "@") {
			match, found = Match{start, end, false}, true
		}
		if start = end; found {
			matches, start = append(matches, match), match.End
		}
	}
	return matches
}

func isSecretName(word string) bool {
	// Most words are turned away by their last letter, which saves the folding.
	if strings.IndexByte("ynthdelsr", word[len(word)-1]|0x20) < 0 {
		return false
	}
	endsWith := func(name string) bool {
		at := len(word)
		for i := len(name) - 1; i >= 0; i-- {
			for at--; at >= 0 && (word[at] == '_' || word[at] == '-'); {
				at--
			}
			if at < 0 || word[at]|0x20 != name[i] {
				return false
			}
		}
		return true
	}
	if strings.HasSuffix(word, "_PAT") {
		return true
	}
	return slices.ContainsFunc(secretNames, endsWith) && !slices.ContainsFunc(harmlessKeys, endsWith)
}

// isSecretVariable reports whether any part of a NAME_LIKE_THIS tells of a secret.
func isSecretVariable(word string) bool {
	if word[0] > 'Z' || !strings.Contains(word, "_") || strings.ToUpper(word) != word {
		return false
	}
	parts := strings.Split(word, "_")
	return slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(secretParts, part) }) &&
		!slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(harmlessParts, part) })
}

// isJumbled reports whether a word has a long run that keeps changing between letters and digits.
func isJumbled(word string) bool {
	run, changes := 0, 0
	for i := range len(word) {
		if run++; strings.IndexByte("-_.", word[i]) >= 0 {
			run, changes = 0, 0
		} else if run > 1 && (word[i] <= '9') != (word[i-1] <= '9') {
			changes++
		}
		if run >= 16 && changes >= 5 {
			return true
		}
	}
	return false
}

// valueAfter reads the value in `name": "value`, `name=value`, `--name", "value`
// or `Bearer value`.
func valueAfter(text, name string, at int) (Match, bool) {
	window := text[at:min(at+64, len(text))]
	rest := strings.TrimLeft(window, `"'\`)
	switch trimmed := strings.TrimLeft(rest, " \t"); {
	case strings.HasPrefix(trimmed, ":") || strings.HasPrefix(trimmed, "="):
		rest = trimmed[1:]
	case strings.HasPrefix(name, "--") && strings.HasPrefix(trimmed, ","):
		rest = trimmed[1:]
	case strings.HasPrefix(window, " ") && (strings.HasPrefix(name, "--") || name == "Bearer"):
	case len(rest) < len(window) && strings.HasPrefix(trimmed, `"`): // the colon was forgotten
	default:
		return Match{}, false
	}
	rest = strings.TrimLeft(rest, " \t\r\n")
	if strings.HasPrefix(rest, `""`) || strings.HasPrefix(rest, "''") {
		return Match{}, false
	}
	stops := " \t\r\n\"'\\&,;}]"
	if unquoted := strings.TrimLeft(rest, `"'\“`); len(unquoted) < len(rest) {
		rest, stops = unquoted, "\r\n\""+rest[:1]
	}
	for _, scheme := range []string{"Bearer ", "bearer ", "Basic ", "Token ", "token ", "ApiKey "} {
		rest = strings.TrimPrefix(rest, scheme)
	}
	start := at + len(window) - len(rest)
	end := start
	for end < len(text) && strings.IndexByte(stops, text[end]) < 0 {
		if text[end] == '\\' && end+1 < len(text) && text[end+1] != '\n' {
			end++
		}
		end++
	}
	value := text[start:end]
	if len(value) < 4 || isReference(value) || slices.Contains([]string{"allow", "deny", "true", "false", "null"}, strings.ToLower(value)) {
		return Match{}, false
	}
	isPassword := passwordName().MatchString(name) && len(value) >= shortestValue && strings.ContainsAny(value, "0123456789!@#%")
	sure := (looksRandom(value) || isPassword) && !isStub(value) && !strings.ContainsAny(value, " *") && !place().MatchString(value) ||
		strings.HasPrefix(value, "-----BEGIN") && strings.Contains(value, "PRIVATE") && len(value) > 100
	return Match{start, end, sure}, true
}

func urlPassword(text string, at int) (Match, bool) {
	authority := text[at:min(at+512, len(text))]
	if end := strings.IndexAny(authority, "/ \t\r\n\"'"); end >= 0 {
		authority = authority[:end]
	}
	colon, host := strings.IndexByte(authority, ':'), strings.LastIndexByte(authority, '@')
	if colon < 0 || host <= colon+1 || strings.Contains(authority[:host], "{") || variable().MatchString(authority[colon+1:host]) {
		return Match{}, false
	}
	user, password := authority[:colon], authority[colon+1:host]
	local := strings.HasPrefix(authority[host:], "@localhost") || strings.HasPrefix(authority[host:], "@127.")
	sure := len(password) >= shortestValue && password != user && password != "password" && !isStub(password) && (!local || looksRandom(password))
	return Match{at + colon + 1, at + host, sure}, true
}

// isReference reports whether a value only says where the secret is.
func isReference(value string) bool {
	for _, prefix := range []string{"{", "[", "~/", "./", "/", "op://", "http://", "https://"} {
		if strings.HasPrefix(value, prefix) && (prefix != "/" || !strings.ContainsAny(value, "+=") && strings.Count(value, "/") > 1) {
			return true
		}
	}
	return variable().MatchString(value) || strings.HasPrefix(value, "--") && !strings.HasPrefix(value, "---") || strings.Contains(value, "{env:") || strings.Contains(value, "{file:") || strings.Contains(value, "{{")
}

func isStub(value string) bool {
	lower := strings.ToLower(value)
	return strings.HasPrefix(value, "<") || slices.ContainsFunc(stubWords, func(word string) bool {
		// A short word turns up in random text by chance, but not between separators.
		at := strings.Index(lower, word)
		return at >= 0 && (len(word) > 5 || at == 0 || !isWordByte(lower[at-1]) || strings.IndexByte("_-.", lower[at-1]) >= 0)
	})
}

// looksRandom reports whether a value has an unbroken run that is no word.
func looksRandom(value string) bool {
	if len(value) < 12 {
		return false
	}
	for run := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune("-_./: ", r) }) {
		digits := strings.ContainsAny(run, "0123456789")
		if len(run) >= shortestValue && digits || len(run) >= shortestToken {
			return true
		}
	}
	return false
}

// Mask returns the text with a star for each character that may be secret.
func Mask(text string) string { return MaskRange(text, Find(text), 0, len(text)) }

// MaskRange returns part of a text, with the matches that were found in all of it masked.
func MaskRange(text string, matches []Match, start, end int) string {
	var out strings.Builder
	first, _ := slices.BinarySearchFunc(matches, start, func(m Match, start int) int { return m.End - start })
	for _, match := range matches[first:] {
		if match.Start >= end {
			break
		}
		from, to := max(match.Start, start), min(match.End, end)
		out.WriteString(text[start:from])
		out.WriteString(strings.Repeat("*", utf8.RuneCountInString(text[from:to])))
		start = to
	}
	return out.String() + text[start:end]
}
