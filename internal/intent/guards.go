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
	return guardsRedirect(argument) || namesSecret(argument) || commandsWith(argument) != nil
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

// guardsFiles holds for secrets in any folder, against an allow of all that is in some folder.
func guardsFiles(restriction, allow string) bool {
	return strings.HasPrefix(restriction, "*") && namesSecret(restriction) && opensWorkFolder(allow)
}

var kindOfFile = lazy.Regexp(`^(\*\*/)?\*\.\w+$`)

// NamesKindOfFile reports whether a pattern is for one extension in any folder, as *.sql is.
func NamesKindOfFile(pattern string) bool { return kindOfFile().MatchString(pattern) }

// MayCutIntoKind reports whether a restriction of a kind of file may have been meant to hold across an allow.
func MayCutIntoKind(c Context, allow string) bool { return c.isFile() && opensWorkFolder(allow) }

// opensWorkFolder reports whether a pattern is for all that is in an ordinary folder of the project.
func opensWorkFolder(allow string) bool {
	folder := strings.TrimRight(allow, "*/")
	isWholeFolder := strings.HasSuffix(allow, "/*") || strings.HasSuffix(allow, "/**")
	isForTests := strings.Contains(folder, "test") || strings.Contains(folder, "fixture") ||
		strings.Contains(folder, "example")
	// A folder outside the project is opened for what tools keep there.
	inProject := strings.IndexAny(folder, "/~$.*") != 0
	return isWholeFolder && inProject && !isForTests && !namesSecret(folder)
}

// readers show the text of a file that they are given.
var readers = []string{"cat", "head", "tail", "less", "more", "grep", "rg", "sed", "awk", "bat", "jq", "cp", "sort"}

// commandsWith returns the commands that have a flag, if it is one that people deny whatever the program.
func commandsWith(flag string) []string {
	switch flag {
	case "--force":
		return []string{"git", "git push", "npm", "kubectl", "rm"}
	case "--no-verify":
		return []string{"git", "git commit", "git push"}
	case "--hard":
		return []string{"git", "git reset"}
	case "-rf":
		return []string{"rm"}
	case "-exec", "-delete":
		return []string{"find"}
	case "--privileged":
		return []string{"docker"}
	case "-auto-approve":
		return []string{"terraform"}
	default:
		return nil
	}
}

// guardsArgument holds against an allow of a command with any arguments, if that command may well get the argument.
func guardsArgument(restriction, allow string) bool {
	command, isOpen := strings.CutSuffix(allow, "*")
	command = strings.TrimSpace(command)
	argument := guardedPart(restriction)
	namesProgram := !strings.HasPrefix(restriction, "*")
	if !isOpen || command == "" || strings.Contains(command, "*") || argument == "" {
		return false
	}
	fields := strings.Fields(command)
	switch {
	case guardsRedirect(argument):
		return true
	case namesSecret(argument) && !strings.Contains(argument, " "):
		return slices.Contains(readers, fields[0]) || namesProgram && slices.Contains(fields, "get")
	default:
		return slices.Contains(commandsWith(argument), command)
	}
}
