package intent

import (
	"path"
	"slices"
	"strings"

	"ocvet/internal/lazy"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/workspace"
)

// ShellVariable matches $NAME, ${NAME} and ${env:NAME}. One of its groups is the name.
var ShellVariable = lazy.Regexp(`\$\{(?:env:)?([A-Za-z_]\w*)(?::-[^}]*)?\}|\$([A-Z][A-Z0-9_]{2,})\b`)

var (
	homeVariable    = lazy.Regexp(`^(\$\{(env:)?HOME\}|\{HOME\}|%USERPROFILE%|\$env:USERPROFILE)`)
	projectVariable = lazy.Regexp(`^(\$\{(workspaceFolder|PWD)\}|\$PWD|\$\(pwd\))/`)
	// labelledVariable is a placeholder that has lost its braces.
	labelledVariable = lazy.Regexp(`^env:\$`)
	windowsVariable  = lazy.Regexp(`%([A-Z_]{3,})%`)
)

// replaceVariables leaves shell patterns alone, where $NAME matches a command as it is typed.
func replaceVariables(c Context, pattern string) []string {
	hostExpands := pattern == "$HOME" || strings.HasPrefix(pattern, "$HOME/")
	if !c.isPath() || !strings.ContainsAny(pattern, "${%") || hostExpands {
		return nil
	}
	meant := homeVariable().ReplaceAllString(pattern, "~")
	meant = labelledVariable().ReplaceAllLiteralString(meant, "$")
	meant = projectVariable().ReplaceAllString(meant, "")
	meant = ShellVariable().ReplaceAllString(meant, "{env:$1$2}")
	meant = windowsVariable().ReplaceAllString(meant, "{env:$1}")
	if c.InMarkdown {
		meant = strings.Replace(meant, "{env:HOME}/", "~/", 1)
	}
	staysUnfilled := c.InMarkdown && hasPlaceholder(meant)
	if meant == pattern && !staysUnfilled {
		return nil
	}
	return []string{meant}
}

// usualExtensions are hardly ever the whole name of a file.
var usualExtensions = []string{
	".pem", ".key", ".p12", ".pfx", ".crt", ".tfvars", ".tfstate", ".sql", ".log", ".lock",
	".md", ".txt", ".json", ".yaml", ".yml", ".ts", ".tsx", ".js", ".py", ".go", ".rs",
}

func addName(c Context, pattern string) []string {
	if !c.isFile() || !slices.Contains(usualExtensions, pattern) {
		return nil
	}
	return []string{"*" + pattern}
}

func trimDotSlash(c Context, pattern string) []string {
	if c.Action == "edit" && (pattern == "." || pattern == "./") {
		return []string{"*"}
	}
	rest, found := strings.CutPrefix(pattern, "./")
	if !found || rest == "" || !c.isFile() {
		return nil
	}
	return []string{rest}
}

// knownFolders are names that hardly ever belong to a file.
var knownFolders = []string{
	".ssh", ".aws", ".gnupg", ".kube", ".azure", ".docker", ".git", "node_modules", "secrets", ".secrets",
	"migrations", "vendor", "src", "docs", "dist", "tests", ".github", "workflows",
}

// fromSystemRoot leaves out the name of a server, as in //host/share.
var fromSystemRoot = lazy.Regexp(`^/(etc|home|Users|tmp|var|opt|usr|root|private)/`)

// trimRootAnchor corrects gitignore's way to say "at the top of the project", and Claude Code's // for the root.
func trimRootAnchor(c Context, pattern string) []string {
	rest, rooted := strings.CutPrefix(pattern, "/")
	if rooted && c.isPath() && fromSystemRoot().MatchString(rest) {
		return []string{rest}
	}
	first, _, _ := strings.Cut(rest, "/")
	inProject := strings.HasPrefix(first, ".env") || slices.Contains(knownFolders, first)
	if !rooted || !c.isFile() || !inProject {
		return nil
	}
	return []string{rest}
}

var fileName = lazy.Regexp(
	`^(.+\.(\w\w\w?|json|toml|yaml)|\.\w+(rc|_history)|\.env|\.pgpass|\.git-credentials|id_.*|credentials` +
		`|config|known_hosts|authorized_keys|passwd|shadow)\*?$`,
)

// anyFileOfKind matches a pattern for the files with one ending, wherever they are.
var anyFileOfKind = lazy.Regexp(`^(\*\*/)?\*\.\w+$`)

// moveToRead returns the patterns that restrict reading a file which was named
// under external_directory.
func moveToRead(c Context, pattern string) []string {
	if c.Effect.Restricts() && c.Action == "external_directory" && anyFileOfKind().MatchString(pattern) {
		return []string{strings.TrimPrefix(pattern, "**/")}
	}
	if !c.Effect.Restricts() || !namesOutsideFile(c, pattern) {
		return nil
	}
	if c.Generation.RelativePaths {
		c.Action = "read"
		return makeRelative(c, pattern)
	}
	return []string{pattern}
}

// widenToFolder returns what it takes to be let into the folder of a file.
func widenToFolder(c Context, pattern string) []string {
	mayBeFolder := strings.HasPrefix(path.Base(pattern), ".")
	if c.Effect != policy.Allow || mayBeFolder || !namesOutsideFile(c, pattern) {
		return nil
	}
	return []string{path.Join(strings.TrimSuffix(path.Dir(pattern), "**"), "*")}
}

func namesOutsideFile(c Context, pattern string) bool {
	isFull := strings.HasPrefix(pattern, "~") || strings.HasPrefix(pattern, "/")
	return c.Action == "external_directory" && isFull && fileName().MatchString(path.Base(pattern))
}

func enterFolder(c Context, pattern string) []string {
	if !c.isPath() || strings.HasSuffix(pattern, "*") || strings.HasSuffix(pattern, "?") {
		return nil
	}
	name := path.Base(pattern)
	hasExtension := strings.Contains(strings.TrimPrefix(name, "."), ".")
	isFolder := strings.HasSuffix(pattern, "/") || slices.Contains(knownFolders, name) ||
		c.Action == "edit" && c.find(pattern) == workspace.Dir || // reading a folder lists it
		c.Action == "external_directory" && !hasExtension
	if !isFolder {
		return nil
	}
	return []string{strings.TrimSuffix(pattern, "/") + "/*"}
}

func makeRelative(c Context, pattern string) []string {
	if !c.Generation.RelativePaths || !c.isFile() {
		return nil
	}
	rest, isFull := opencode.BelowRoot(pattern, c.Home)
	switch {
	case !isFull:
		return nil
	case strings.Trim(rest, "*/") == "":
		return []string{"../*"}
	case c.Effect == policy.Allow: // which must not reach into the project
		return []string{"../*" + rest}
	default:
		return []string{"*/" + rest, rest}
	}
}

// enterProject corrects a full path into the project, where only relative ones are seen.
func enterProject(c Context, pattern string) []string {
	if c.Project == "" || !c.isFile() {
		return nil
	}
	rest, inside := strings.CutPrefix(c.Generation.Expand(c.Action, pattern, c.Home), c.Project+"/")
	if !inside || rest == "" {
		return nil
	}
	return []string{rest}
}

// addSubfolder corrects a path from a project that lies below the git root, if the project has what it names.
func addSubfolder(c Context, pattern string) []string {
	if c.Subfolder == "" || !c.isFile() || !c.Generation.RelativePaths || strings.HasPrefix(pattern, c.Subfolder+"/") {
		return nil
	}
	if kind := c.find(opencode.FirstName(pattern)); kind == workspace.Missing || kind == workspace.Unknown {
		return nil
	}
	return []string{c.Subfolder + "/" + pattern}
}

// trimSubfolder corrects a path from the git root, in a project that loads only if OpenCode starts below that.
func trimSubfolder(c Context, pattern string) []string {
	rest, found := strings.CutPrefix(pattern, c.Subfolder+"/")
	if c.Subfolder == "" || !found || rest == "" || !c.isFile() || c.Generation.RelativePaths ||
		c.find(c.Subfolder) != workspace.Missing {
		return nil
	}
	return []string{rest}
}

// leaveParent corrects a relative path out of the project, for an action that sees full ones there.
func leaveParent(c Context, pattern string) []string {
	seesFullPaths := c.Action == "external_directory" || c.isFile() && !c.Generation.RelativePaths
	rest := pattern
	for strings.HasPrefix(rest, "../") {
		rest = rest[len("../"):]
	}
	switch {
	case !seesFullPaths || rest == pattern:
		return nil
	case strings.Trim(rest, "*/") == "":
		return []string{"/*"}
	case strings.HasPrefix(rest, "*") && !strings.HasPrefix(rest, "**"):
		return nil // that is how a file that V1 reads as well spells a full path
	default:
		return []string{"*/" + rest}
	}
}

// secretNames start the names of secrets that can be in any folder.
var secretNames = []string{".env", "id_rsa", "id_ed25519", ".ssh/", ".aws/", ".gnupg/"}

// addOtherFolders corrects gitignore's way to name a file wherever it is.
func addOtherFolders(c Context, pattern string) []string {
	isFileName := !strings.ContainsAny(pattern, "/*~{") && path.Ext(pattern) != ""
	isMeantAnywhere := IsSecretAnywhere(pattern) || isFileName && c.Action == "read"
	if !c.isFile() || !c.Effect.Restricts() || !isMeantAnywhere {
		return nil
	}
	return []string{pattern, "*/" + pattern}
}

// IsSecretAnywhere reports whether a pattern starts with the name of a secret that can be in any folder.
func IsSecretAnywhere(pattern string) bool {
	return slices.ContainsFunc(secretNames, func(name string) bool { return strings.HasPrefix(pattern, name) })
}

func addTopLevel(c Context, pattern string) []string {
	before, after, found := strings.Cut(pattern, "**/")
	startsName := before == "" || strings.HasSuffix(before, "/")
	switch {
	case !c.isFile() || !found || after == "" || !startsName:
		return nil
	case strings.HasPrefix(after, "*"): // one star already crosses folders
		return []string{before + after}
	default:
		return []string{pattern, before + after}
	}
}

// homeNames start the names of what is kept in a home folder.
var homeNames = []string{
	".ssh", ".aws", ".gnupg", ".kube", ".azure", ".docker", ".config", ".local", ".cache", "Library", ".netrc", "id_",
	".gcloud", ".password-store",
}

// IsKeptAtHome reports whether what follows a pattern's **/ is hardly ever at the top of a project.
func IsKeptAtHome(pattern string) bool {
	_, name, _ := strings.Cut(pattern, "**/")
	return slices.ContainsFunc(homeNames, func(start string) bool { return strings.HasPrefix(name, start) })
}
