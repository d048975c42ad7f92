package secrets

import (
	"slices"
	"strings"

	"ocvet/internal/lazy"
)

// The endings of names, once case and separators are gone.
var (
	secretEndings = []string{
		"key", "token", "secret", "password", "passwd", "passphrase", "pwd", "authorization", "credential",
		"credentials", "cookie", "auth", "bearer", "accesssignature",
	}
	harmlessEndings = []string{
		"publickey", "publishablekey", "cachekey", "projectkey", "sortkey", "hotkey", "leaderkey", "gpgkey",
		"signingkey", "kmskey", "oauth",
	}
)

// secretLastLetters end the secret endings, and PAT. They turn most words away at once.
const secretLastLetters = "ynthdelsr"

// IsName reports whether the name of a key or a variable tells of a secret.
func IsName(name string) bool { return name != "" && (isSecretName(name) || isSecretVariable(name)) }

// isSecretName reports whether a name, such as apiKey, ends in a word for a secret.
func isSecretName(name string) bool {
	if strings.IndexByte(secretLastLetters, lower(name[len(name)-1])) < 0 {
		return false
	}
	if isPassFlag(name) || name == "SSHPASS" || strings.HasSuffix(name, "_PAT") || strings.HasSuffix(name, "-pat") {
		return true
	}
	hasEnding := func(ending string) bool { return endsWithFolded(name, ending) }
	return slices.ContainsFunc(secretEndings, hasEnding) && !slices.ContainsFunc(harmlessEndings, hasEnding)
}

// isPassFlag takes in --db-pass and --dbpass, and leaves out such words as --bypass.
func isPassFlag(name string) bool {
	owner, endsInPass := strings.CutSuffix(name, "pass")
	owners := []string{"-", "db", "user", "admin", "root", "key", "store", "smtp", "ftp", "http", "proxy"}
	endsOwner := func(word string) bool { return strings.HasSuffix(owner, word) }
	return endsInPass && strings.HasPrefix(name, "--") && slices.ContainsFunc(owners, endsOwner)
}

// endsWithFolded is strings.HasSuffix without regard to case and separators.
func endsWithFolded(name, ending string) bool {
	for ending != "" && name != "" {
		last := name[len(name)-1]
		name = name[:len(name)-1]
		switch {
		case last == '_' || last == '-':
		case lower(last) == ending[len(ending)-1]:
			ending = ending[:len(ending)-1]
		default:
			return false
		}
	}
	return ending == ""
}

// The parts of names such as JIRA_TOKEN_WORK.
var (
	secretParts   = []string{"KEY", "KEYS", "TOKEN", "SECRET", "PASS", "PASSWORD", "PAT"}
	harmlessParts = []string{
		"PUBLIC", "PUBLISHABLE", "ID", "PATH", "FILE", "DIR", "URL", "NAME", "LIMIT", "GPG", "SIGNING", "KMS",
	}
)

// isSecretVariable reports whether any part of a NAME_LIKE_THIS tells of a secret.
func isSecretVariable(name string) bool {
	if name[0] > 'Z' || !strings.Contains(name, "_") || strings.ToUpper(name) != name {
		return false
	}
	secret := false
	for part := range strings.SplitSeq(name, "_") {
		if slices.Contains(harmlessParts, part) {
			return false
		}
		secret = secret || slices.Contains(secretParts, part)
	}
	return secret
}

// passwordName leaves out PWD alone, which is the working folder.
var passwordName = lazy.Regexp(`^[Pp]wd$|(?i)passw|passphrase|_pwd$|(^|_)pass($|_)`)
