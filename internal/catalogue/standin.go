package catalogue

import (
	"slices"
	"strings"
)

// The slots of a stand-in.
const (
	// argumentsSlot ends a line, and takes all the arguments of the command that it stands in for.
	argumentsSlot = "{arguments}"
	// remoteSlot takes the name or the address of a remote, and addressSlot only an address.
	remoteSlot  = "{remote}"
	addressSlot = "{address}"
	refSlot     = "{ref}"
)

// withStandIns returns other commands that do the job of this one: `git send-pack` for `git push`.
func (e *Entry) withStandIns(words []string) []string {
	arguments := words[e.length():]
	var lines []string
	for _, standIn := range e.spelling.standIns {
		if start, takesAll := strings.CutSuffix(standIn, " "+argumentsSlot); takesAll {
			lines = append(lines, join([]string{start}, arguments))
		} else if line, filled := fillDestination(standIn, arguments); filled {
			lines = append(lines, line)
		}
	}
	return lines
}

// fillDestination puts the remote and the ref of a plain push in a line. Examples stand for any left out.
func fillDestination(line string, arguments []string) (string, bool) {
	destination := []string{"origin", "main"}
	if strings.Contains(line, addressSlot) {
		destination[0] = "../origin.git"
	}
	if len(arguments) > len(destination) || slices.ContainsFunc(arguments, changesKindOfPush) {
		return "", false
	}
	copy(destination, arguments)
	remote := destination[0]
	// git subtree adds the prefix itself, and the others do without it.
	ref := strings.ReplaceAll(destination[1], "refs/heads/", "")
	if strings.Contains(line, addressSlot) && !strings.ContainsAny(remote, "/:") {
		return "", false
	}
	return strings.NewReplacer(remoteSlot, remote, addressSlot, remote, refSlot, ref).Replace(line), true
}

// changesKindOfPush reports whether an argument is a flag, or a ref that forces or deletes.
func changesKindOfPush(argument string) bool { return strings.ContainsAny(argument[:1], "-+:") }
