package secrets

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

var (
	// secretFiles are patterns for the names of files that hold keys and logins.
	secretFiles = []string{
		".env", ".env.*", "*.env", ".envrc", ".dev.vars", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "*.pem", "*.key",
		"*.p12", "*.pfx", "*.tfvars", "*.tfstate", ".netrc", ".npmrc", ".pypirc", ".pgpass", ".git-credentials",
		"credentials", "credentials.*", "secrets", "secrets.*", "auth.json", "mcp-auth.json", "service.json",
	}
	secretFolders = []string{".ssh", ".aws", ".gnupg", ".kube", ".git", ".secrets", "secrets"}
	// Files with these endings tell of secrets, and hold none.
	harmlessFileEndings = []string{".md", ".mdc", ".example", ".sample", ".template", ".pub"}
)

// MayBeFile reports whether a path with slashes names a file of secrets. It may have wildcards.
func MayBeFile(pattern string) bool {
	folder, name := path.Split(pattern)
	if slices.Contains(harmlessFileEndings, path.Ext(name)) {
		return false
	}
	isNamed := func(secret string) bool {
		isSuch, _ := path.Match(secret, name) // a broken pattern matches nothing
		// A wildcard below a folder, as in rules/*, means what that folder is for.
		takesIn, _ := doublestar.Match(name, secret)
		return isSuch || takesIn && (strings.Trim(name, "*") != "" || strings.Trim(folder, "*./") == "")
	}
	isSecretFolder := func(name string) bool { return slices.Contains(secretFolders, name) }
	return slices.ContainsFunc(secretFiles, isNamed) || slices.ContainsFunc(strings.Split(folder, "/"), isSecretFolder)
}
