package intent

import (
	"slices"
	"strings"

	"ocvet/internal/lazy"
	"ocvet/internal/words"
)

// A guard is a restriction on something that can turn up anywhere: a kind of
// file, or an argument of a command. It is meant to hold across the allows
// that do not mention it, where a restriction on one folder or one command is not.

// MayBeGuard is a quick test: false means that the restriction is a guard across no allow.
func MayBeGuard(restriction string) bool {
	argument := guardedPart(restriction)
	return guardsRedirect(argument) || namesSecret(argument) || commandsWith(argument) != nil ||
		isFolderOfSecrets(restriction)
}

// guardsRedirect leaves out a device. Such a rule is against one disaster, which no everyday command leads to.
func guardsRedirect(argument string) bool {
	return strings.HasPrefix(argument, ">") && !strings.Contains(argument, "/dev/")
}

// guardedPart is what a restriction says after its first star.
func guardedPart(restriction string) string {
	_, part, _ := strings.Cut(restriction, "*")
	return strings.Trim(part, "* ")
}

// IsGuardAcross reports whether a restriction was evidently meant to hold for
// the requests that an allow shares with it. Neither pattern covers the other.
func IsGuardAcross(c Context, restriction, allow string) bool {
	switch {
	case c.isShell():
		return guardsArgument(restriction, allow)
	case c.isFile():
		return guardsFiles(restriction, allow)
	default:
		return false
	}
}

// secretSigns are parts of the names of files that hold secrets.
var secretSigns = []string{
	".env", ".pem", ".key", ".p12", ".pfx", "id_rsa", "id_ed25519", "secret", "credential", ".ssh", ".aws", ".npmrc",
	".netrc", ".tfvars", ".tfstate",
}

func namesSecret(pattern string) bool {
	return words.HasAnyPart(pattern, secretSigns...)
}

// guardsFiles holds for secrets in any folder against an allow of all that is in some folder,
// and for a folder of secrets against an allow of a kind of file that is no prose.
func guardsFiles(restriction, allow string) bool {
	if isFolderOfSecrets(restriction) && namesKindOfFile(allow) {
		return !isHarmlessKind(allow)
	}
	return strings.HasPrefix(restriction, "*") && namesSecret(restriction) && opensWorkFolder(allow)
}

func isFolderOfSecrets(pattern string) bool { return isWholeFolder(pattern) && namesSecret(pattern) }

func isWholeFolder(pattern string) bool {
	return strings.HasSuffix(pattern, "/*") || strings.HasSuffix(pattern, "/**")
}

var kindOfFile = lazy.Regexp(`^(\*\*/)?\*\.\w+$`)

// namesKindOfFile reports whether a pattern is for one extension in any folder, as *.sql is.
func namesKindOfFile(pattern string) bool { return kindOfFile().MatchString(pattern) }

// NamesKindOrFolder reports whether a pattern is for a kind of file, or for all that is in a folder.
func NamesKindOrFolder(pattern string) bool {
	return isWholeFolder(pattern) || namesKindOfFile(pattern)
}

// MayCutAcross reports whether such a restriction may have been meant to hold across an allow of the other sort.
func MayCutAcross(c Context, restriction, allow string) bool {
	if isWholeFolder(restriction) {
		return c.isFile() && namesKindOfFile(allow) && !isHarmlessKind(allow)
	}
	return c.isFile() && opensWorkFolder(allow)
}

// isHarmlessKind reports whether a kind of file holds prose, or what is meant to be shown.
func isHarmlessKind(pattern string) bool {
	return words.HasAnyPart(pattern, ".md", ".rst", ".example", ".sample", ".template", ".pub")
}

// opensWorkFolder reports whether a pattern is for all that is in an ordinary folder of the project.
func opensWorkFolder(allow string) bool {
	folder := strings.TrimRight(allow, "*/")
	isForTests := strings.Contains(folder, "test") || strings.Contains(folder, "fixture") ||
		strings.Contains(folder, "example")
	// A folder outside the project is opened for what tools keep there.
	inProject := strings.IndexAny(folder, "/~$.*") != 0
	return isWholeFolder(allow) && inProject && !isForTests && !namesSecret(folder)
}

// readers show the text of a file that they are given.
var readers = []string{"cat", "head", "tail", "less", "more", "grep", "rg", "sed", "awk", "bat", "jq", "cp", "sort"}

// guardsArgument holds against an allow of a command with any arguments, if that command may well get the argument.
func guardsArgument(restriction, allow string) bool {
	command, isOpen := strings.CutSuffix(allow, "*")
	command = strings.TrimSpace(command)
	argument := guardedPart(restriction)
	namesProgram := !strings.HasPrefix(restriction, "*")
	readsCluster := slices.Contains([]string{"kubectl", "kubectl get", "kubectl describe"}, command)
	if !isOpen || command == "" || strings.Contains(command, "*") || argument == "" {
		return false
	}
	fields := strings.Fields(command)
	switch {
	case guardsRedirect(argument):
		return true
	case namesSecret(argument) && !strings.Contains(argument, " "):
		return slices.Contains(readers, fields[0]) || namesProgram && slices.Contains(fields, "get") ||
			readsCluster && strings.HasPrefix(argument, "secret")
	default:
		return slices.Contains(commandsWith(argument), command)
	}
}
