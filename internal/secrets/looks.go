package secrets

import (
	"slices"
	"strings"

	"ocvet/internal/lazy"
	"ocvet/internal/words"
)

// This file judges a value by how it looks, whatever its name.

const (
	shortestToken    = 20
	shortestRandom   = 12
	shortestPassword = 8
)

var tokenPrefixes = []string{
	"sk-", "sk_live_", "sk_test_", "rk_live_", "rk_test_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_",
	"glpat-", "AIza", "hf_", "gsk_", "xai-", "pplx-", "nvapi-", "npm_", "tvly-", "ctx7sk-", "lin_api_", "ntn_", "figd_",
	"sbp_", "sntrys_", "sntryu_", "phx_", "dop_v1_", "hvs.",
}

// tokenForm matches the tokens of Slack, Firecrawl and AWS, and a JWT.
var (
	tokenForm         = lazy.Regexp(`^(xox[a-eprs]-|fc-[0-9a-f]{32}$|(AKIA|ASIA)[A-Z0-9]{16}$|eyJ[\w-]+\.eyJ)`)
	tokenFormPrefixes = []string{"xox", "fc-", "AKIA", "ASIA", "eyJ"}
)

func isKnownToken(word string) bool {
	if len(word) < shortestToken {
		return false
	}
	return words.HasAnyPrefix(word, tokenPrefixes...) ||
		words.HasAnyPrefix(word, tokenFormPrefixes...) && tokenForm().MatchString(word)
}

func isSeparator(c byte) bool { return c == '-' || c == '_' || c == '.' }

// isJumbled reports whether a word has a long run that keeps changing between letters and digits.
func isJumbled(word string) bool {
	const shortestRun, fewestChanges = 16, 5
	if len(word) < shortestToken {
		return false
	}
	run, changes := 0, 0
	for i := range len(word) {
		if isSeparator(word[i]) {
			run, changes = 0, 0
			continue
		}
		run++
		if run > 1 && (word[i] <= '9') != (word[i-1] <= '9') {
			changes++
		}
		if run >= shortestRun && changes >= fewestChanges {
			return true
		}
	}
	return false
}

// looksRandom reports whether a value has an unbroken run that is no word.
func looksRandom(value string) bool {
	if len(value) < shortestRandom {
		return false
	}
	for run := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune("-_./: ", r) }) {
		if len(run) >= shortestToken || len(run) >= shortestPassword && strings.ContainsAny(run, "0123456789") {
			return true
		}
	}
	return false
}

var stubWords = []string{
	"your", "xxx", "example", "changeme", "change-me", "placeholder", "redacted", "replace", "dummy", "insert", "here",
	"todo", "...", "***", "not-needed", "no-key",
}

// isStub reports whether a value only holds the place of a secret.
func isStub(value string) bool {
	const longestByChance = 5
	folded := strings.ToLower(value)
	return strings.HasPrefix(value, "<") || slices.ContainsFunc(stubWords, func(word string) bool {
		at := strings.Index(folded, word)
		// A short word turns up in random text by chance, but not after a separator.
		standsApart := at == 0 || at > 0 && (!isWordByte(folded[at-1]) || isSeparator(folded[at-1]))
		return standsApart || at > 0 && len(word) > longestByChance
	})
}

var (
	variable = lazy.Regexp(`^(\$[{(]|\$[A-Z_][A-Z\d_]*$|\$[a-z_]+$|\$env:|%\w+%$)`)
	// bracketed matches the start of JSON, and a placeholder in any tool's spelling. Its closing bracket may be cut off.
	bracketed = lazy.Regexp(`^[{[]+\s*($|["'\\}\]]|\$?(?i:env|file|secrets?|vars?|input)([\s.:_=(-]|$)|` +
		`([A-Z_][A-Z\d_]*|(?i:[a-z_. -]*(key|token|secret|pass|pwd)[a-z_. -]*))\s*[}\]]*$)`)
	// location matches a file or a resource's name, which says where a secret is.
	location = lazy.Regexp(`^(arn:|[A-Za-z]:[\\/])|\.(json|pem|key|p12|pfx|crt|txt|ya?ml|env)$`)
)

// isReference reports whether a value only says where the secret is.
func isReference(value string) bool {
	// Base64 can start with a slash too.
	isPath := strings.HasPrefix(value, "/") && strings.Count(value, "/") > 1 && !strings.ContainsAny(value, "+=")
	isFlag := strings.HasPrefix(value, "--") && !strings.HasPrefix(value, "---")
	isFilledIn := strings.Contains(value, "{env:") || strings.Contains(value, "{file:") || strings.Contains(value, "{{")
	isBracketed := words.HasAnyPrefix(value, "{", "[") && bracketed().MatchString(value)
	return isPath || isFlag || isFilledIn || isBracketed || isVariable(value) ||
		words.HasAnyPrefix(value, "~/", "./", "op://", "http://", "https://")
}

func isVariable(value string) bool {
	return words.HasAnyPrefix(value, "$", "%") && variable().MatchString(value)
}

func isPrivateKey(value string) bool {
	const shortestKey = 100
	return strings.HasPrefix(value, "-----BEGIN") && strings.Contains(value, "PRIVATE") && len(value) > shortestKey
}
