package analyzers

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/source"
)

var (
	homeVariable    = regexp.MustCompile(`^(\$\{(env:)?HOME\}|\{HOME\}|%USERPROFILE%|\$env:USERPROFILE)`)
	projectVariable = regexp.MustCompile(`^(\$\{(workspaceFolder|PWD)\}|\$PWD|\$\(pwd\))/`)
	windowsVariable = regexp.MustCompile(`%([A-Z_]{3,})%`)
)

// mendVariable leaves shell patterns alone, where $NAME matches a command as it is typed.
func mendVariable(u usage, pattern string, r *reading) []string {
	if !u.isPath() || !strings.ContainsAny(pattern, "${%") || pattern == "$HOME" || strings.HasPrefix(pattern, "$HOME/") {
		return nil
	}
	mended := projectVariable.ReplaceAllString(homeVariable.ReplaceAllString(pattern, "~"), "")
	mended = windowsVariable.ReplaceAllString(opencode.ShellVariable.ReplaceAllString(mended, "{env:$1$2}"), "{env:$1}")
	if u.markdown {
		mended = strings.Replace(mended, "{env:HOME}/", "~/", 1)
		if source.ReplacePlaceholders(mended, "") != mended {
			r.advice = "write the path out, since OpenCode fills in no placeholder in Markdown"
			return []string{mended}
		}
	}
	if mended == pattern {
		return nil
	}
	return []string{mended}
}

func splitAtCommas(u usage, pattern string, _ *reading) []string {
	if !u.isPath() || !strings.Contains(pattern, ",") || strings.Contains(pattern, "{") {
		return nil
	}
	parts := strings.Fields(strings.ReplaceAll(pattern, ",", " "))
	if len(parts) < 2 || slices.ContainsFunc(parts, func(part string) bool { return !strings.ContainsAny(part[:1], "*.~") }) {
		return nil
	}
	return parts
}

func trimDotSlash(u usage, pattern string, _ *reading) []string {
	if rest, found := strings.CutPrefix(pattern, "./"); found && rest != "" && opencode.IsFileAction(u.action) {
		return []string{rest}
	}
	return nil
}

var knownFolders = []string{".ssh", ".aws", ".gnupg", ".kube", ".azure", ".docker", ".git", "node_modules", "secrets", ".secrets", "migrations", "vendor", "src"}

// trimRoot mends gitignore's way to anchor a pattern.
func trimRoot(u usage, pattern string, _ *reading) []string {
	rest, rooted := strings.CutPrefix(pattern, "/")
	first, _, _ := strings.Cut(rest, "/")
	if rooted && opencode.IsFileAction(u.action) && (strings.HasPrefix(first, ".env") || slices.Contains(knownFolders, first)) {
		return []string{rest}
	}
	return nil
}

var fileName = regexp.MustCompile(`^(.+\.(\w\w\w?|json|toml|yaml)|\.\w+(rc|_history)|\.env|\.pgpass|\.git-credentials|id_.*|credentials)\*?$`)

func moveToRead(u usage, pattern string, r *reading) []string {
	if u.action != "external_directory" || !u.effect.Restricts() || !strings.ContainsAny(pattern[:min(1, len(pattern))], "~/") || !fileName.MatchString(path.Base(pattern)) {
		return nil
	}
	r.action, r.absolute = "read", pattern
	if u.action = "read"; u.generation.RelativePaths {
		return makeRelative(u, pattern, r)
	}
	return []string{pattern}
}

func enterFolder(u usage, pattern string, r *reading) []string {
	switch name := path.Base(pattern); {
	case !u.isPath() || r.action != "" || strings.HasSuffix(pattern, "*") || strings.HasSuffix(pattern, "?"):
		return nil
	case strings.HasSuffix(pattern, "/") || slices.Contains(knownFolders, name):
	case u.action != "external_directory" || strings.Contains(strings.TrimPrefix(name, "."), "."):
		return nil
	}
	return []string{strings.TrimSuffix(pattern, "/") + "/*"}
}

func makeRelative(u usage, pattern string, r *reading) []string {
	if !u.generation.RelativePaths || !opencode.IsFileAction(u.action) {
		return nil
	}
	rest, full := belowRoot(pattern, u.home)
	if !full {
		return nil
	}
	switch r.absolute = cmp.Or(r.absolute, pattern); {
	case strings.Trim(rest, "*/") == "":
		return []string{"../*"}
	case u.effect == policy.Allow: // which must not reach into the project
		return []string{"../*" + rest}
	default:
		return []string{"*/" + rest, rest}
	}
}

var homeFolder = regexp.MustCompile(`^(~|\$HOME|/(home|Users)/[^/]+)/`)

// belowRoot returns the part of a full path that V1 sees from a typical project:
// what follows the home folder, or else the root.
func belowRoot(pattern, home string) (rest string, full bool) {
	if rest, full = strings.CutPrefix(pattern, home+"/"); full {
		return rest, true
	}
	return strings.CutPrefix(homeFolder.ReplaceAllString(pattern, "/"), "/")
}

// homeFolders are hardly ever at the top of a project.
var homeFolders = []string{".ssh", ".aws", ".gnupg", ".kube", ".azure", ".docker", ".config", ".local", ".cache", "Library", ".netrc", "id_", ".gcloud", ".password-store"}

func addTopLevel(u usage, pattern string, r *reading) []string {
	if !opencode.IsFileAction(u.action) {
		return nil
	}
	before, after, found := strings.Cut(pattern, "**/")
	if !found || after == "" || before != "" && !strings.HasSuffix(before, "/") {
		return nil
	}
	r.minor = u.effect == policy.Allow || slices.ContainsFunc(homeFolders, func(name string) bool { return strings.HasPrefix(after, name) })
	if strings.HasPrefix(after, "*") { // one star already crosses folders
		return []string{before + after}
	}
	return []string{pattern, before + after}
}
