package secrets

import (
	"slices"
	"strings"

	"ocvet/internal/lazy"
	"ocvet/internal/words"
)

// This file finds where a secret stands, once a name or a URL has announced one.

const (
	// farthestValue is how far from its name a value can start.
	farthestValue    = 64
	longestAuthority = 512
	shortestValue    = 4
)

var (
	authSchemes = []string{"Bearer ", "bearer ", "Basic ", "Token ", "token ", "ApiKey "}
	plainWords  = []string{"allow", "deny", "true", "false", "null"}
)

// valueAfter reads the value that follows a name, which ends at an offset.
func valueAfter(text, name string, nameEnd int) (Match, bool) {
	window := text[nameEnd:min(nameEnd+farthestValue, len(text))]
	rest, assigned := afterAssignment(name, window)
	if !assigned || words.HasAnyPrefix(rest, `""`, "''") {
		return Match{}, false
	}
	joint := window[:len(window)-len(rest)]
	stops := " \t\r\n\"'\\&,;}]"
	unquoted := strings.TrimLeft(rest, `"'\“`)
	isAssigned := strings.Contains(joint, "=")
	switch {
	case unquoted != rest:
		stops = "\r\n\"" + rest[:1]
		rest = unquoted
	case words.HasAnyPrefix(rest, "{", "[") && strings.ContainsAny(joint, ":,"): // an object or a list
		return Match{}, false
	case isAssigned && isInConnectionString(text[:nameEnd-len(name)]):
		stops = "\r\n\"';"
	case words.HasAnyPrefix(rest, "{", "["):
		stops = " \t\r\n\"'"
	}
	for _, scheme := range authSchemes {
		rest = strings.TrimPrefix(rest, scheme)
	}
	start := nameEnd + len(window) - len(rest)
	end := valueEnd(text, start, stops)
	// In a connection string, braces quote a value.
	if isAssigned && strings.HasPrefix(rest, "{") {
		if braced := bracedValue().FindStringSubmatch(text[start:min(start+longestAuthority, len(text))]); braced != nil {
			end = start + len(braced[1])
		}
	}
	value := text[start:end]
	isShort := len(value) < shortestValue && (!isAssigned || !isPasswordName(name) || strings.Trim(value, "*?") == "")
	if isShort || isReference(value) || slices.Contains(plainWords, strings.ToLower(value)) {
		return Match{}, false
	}
	if isProse(name, text[nameEnd:start], value, text[end:]) {
		return Match{}, false
	}
	return Match{Start: start, End: end, Sure: isRealSecret(name, value)}, true
}

var (
	bracedValue = lazy.Regexp(`^(\{(?:[^}\r\n"]|\}\})*\})(?:[;"'\s]|$)`)
	// earlierSetting matches a setting such as "Server=db;" at the end of a text.
	earlierSetting = lazy.Regexp(`(?i)(server|source|host|database|catalog|dsn|driver|uid|user( ?id|name)?) ?=[^;"]*; ?$`)
)

func isInConnectionString(before string) bool {
	before = before[max(len(before)-farthestValue, 0):]
	return strings.HasSuffix(strings.TrimSuffix(before, " "), ";") && earlierSetting().MatchString(before)
}

func isPasswordName(name string) bool { return name == "PWD" || passwordName().MatchString(name) }

// isProse reports whether a name and its value are only two words of a sentence,
// as in "write key: value, with a space".
func isProse(name, between, value, after string) bool {
	isWord := func(text string) bool { return strings.Trim(text, "abcdefghijklmnopqrstuvwxyz") == "" }
	next := strings.TrimPrefix(after, ",")
	goesOn := len(next) > 1 && next[0] == ' ' && isWord(next[1:2])
	return between == ": " && isWord(name) && isWord(value) && goesOn && !looksRandom(value) &&
		!passwordName().MatchString(name)
}

// afterAssignment skips what joins a name to its value in `name": "value`,
// `name=value`, `--name", "value` or `Bearer value`.
func afterAssignment(name, afterName string) (string, bool) {
	afterQuote := strings.TrimLeft(afterName, `"'\`)
	rest := strings.TrimLeft(afterQuote, " \t")
	// After these a value is the next argument, as in --token VALUE or npm config set _authToken VALUE.
	takesArgument := words.HasAnyPrefix(name, "--", "-passw", "-token", "aws_", "_auth")
	switch {
	case words.HasAnyPrefix(rest, ":", "=") || takesArgument && strings.HasPrefix(rest, ","):
		rest = rest[1:]
	case strings.HasPrefix(afterName, " ") && (takesArgument || name == "Bearer"):
	case afterQuote != afterName && strings.HasPrefix(rest, `"`): // the colon was forgotten
	default:
		return "", false
	}
	return strings.TrimLeft(rest, " \t\r\n"), true
}

// valueEnd returns the offset of the first stop that no backslash escapes.
func valueEnd(text string, at int, stops string) int {
	for at < len(text) && strings.IndexByte(stops, text[at]) < 0 {
		if text[at] == '\\' && at+1 < len(text) && text[at+1] != '\n' {
			at++
		}
		at++
	}
	return at
}

func isRealSecret(name, value string) bool {
	if isPrivateKey(value) {
		return true
	}
	isPassword := len(value) >= shortestPassword && strings.ContainsAny(value, "0123456789!@#%") &&
		passwordName().MatchString(name)
	if !isPassword && !looksRandom(value) {
		return false
	}
	return !isStub(value) && !strings.ContainsAny(value, " *") && !location().MatchString(value)
}

// loginWithSlash matches a login whose password has a slash that is not escaped. What follows a host's colon is a port.
var loginWithSlash = lazy.Regexp(`^[\w.-]+:\d*[A-Za-z][^/@]*/[^@]*@[^/]*`)

// urlPassword reads the password in user:password@host, which starts at an offset.
func urlPassword(text string, at int) (Match, bool) {
	authority := text[at:min(at+longestAuthority, len(text))]
	if end := strings.IndexAny(authority, " \t\r\n\"'"); end >= 0 {
		authority = authority[:end]
	}
	if login := loginWithSlash().FindString(authority); login != "" {
		authority = login
	} else {
		authority, _, _ = strings.Cut(authority, "/")
	}
	atSign := strings.LastIndexByte(authority, '@')
	user, password := cutLogin(authority[:max(atSign, 0)])
	if password == "" { // then the user's name may be a token
		return Match{Start: at, End: at + len(user), Sure: isKnownToken(user) && !isStub(user)},
			looksRandom(user) && !strings.ContainsAny(user, "{$")
	}
	if strings.Contains(password, "${") || isReference(password) {
		return Match{}, false
	}
	isLocal := words.HasAnyPrefix(authority[atSign:], "@localhost", "@127.")
	isTrivial := len(password) < shortestPassword || password == user || password == "password" || isStub(password)
	sure := !isTrivial && (!isLocal || looksRandom(password))
	return Match{Start: at + atSign - len(password), End: at + atSign, Sure: sure}, true
}

// cutLogin parts a user from a password at the first colon that is in no placeholder.
func cutLogin(login string) (user, password string) {
	depth := 0
	for i, c := range login {
		switch {
		case c == '{':
			depth++
		case c == '}':
			depth--
		case c == ':' && depth <= 0:
			return login[:i], login[i+1:]
		}
	}
	return login, ""
}
