package session

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"ocvet/internal/opencode"
	"ocvet/internal/settings"
)

// Assumption is what a reading takes for true, and the likeliest reading does not. It is zero for that one.
type Assumption struct {
	// If is a clause that states it.
	If string
	// Pin is the line of a policy or of the settings that rules it out. There may be none.
	Pin string
	// firstCommit is what else rules it out, once it is on the old side of a change.
	firstCommit string
}

// and adds an assumption that has a pin.
func (a Assumption) and(other Assumption) Assumption {
	if a.If == "" {
		return other
	}
	a.If += " and " + other.If
	a.Pin = strings.TrimPrefix(a.Pin+" or "+other.Pin, " or ")
	return a
}

// Note says under which reading a pair was compared, and how to rule that out. It is "" for the likeliest reading.
func (p Pair) Note() string {
	a := p.Assumption
	if a.If == "" {
		return ""
	}
	pinned := ""
	if a.Pin != "" {
		pinned = a.Pin + " to " + settings.FileName
	}
	if commit := cmp.Or(pinned, a.firstCommit); commit != "" {
		return fmt.Sprintf("this holds if %s; to rule that out, first commit %s", a.If, commit)
	}
	return "this holds if " + a.If
}

func assumeGeneration(generation *opencode.Generation) Assumption {
	return Assumption{If: "OpenCode is " + generation.String(), Pin: fmt.Sprintf(`"host": %q`, generation.Other().Name)}
}

// pinGlobals returns the line that names the global folders.
func pinGlobals(folders ...string) string {
	quoted := make([]string, len(folders))
	for i, folder := range folders {
		quoted[i] = strconv.Quote(folder)
	}
	return `"global": [` + strings.Join(quoted, ", ") + "]"
}
