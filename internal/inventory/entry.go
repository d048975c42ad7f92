// Package inventory lists what a setup makes OpenCode run, and where it sends
// code, whatever the permission rules say. It runs and fetches nothing.
package inventory

import (
	"fmt"
	"strings"

	"ocvet/internal/policy"
	"ocvet/internal/source"
)

// Kind says what an entry is.
type Kind string

// The kinds.
const (
	Server         Kind = "mcp"
	Plugin         Kind = "plugin"
	Tool           Kind = "tool"
	Command        Kind = "command"
	Formatter      Kind = "formatter"
	LanguageServer Kind = "lsp"
	Provider       Kind = "provider"
	Instructions   Kind = "instructions"
	Prompt         Kind = "prompt"
	Share          Kind = "share"
	SkillScript    Kind = "skill-script"
)

// Kinds lists the kinds in the order that entries are shown.
var Kinds = []Kind{
	Server, Plugin, Tool, Command, Formatter, LanguageServer, Provider, Instructions, Prompt, Share, SkillScript,
}

// State says whether an entry is in use.
type State string

// The states.
const (
	On          State = "on"
	SwitchedOff State = "off"
	// Blocked is an entry that one of OpenCode's policies denies.
	Blocked State = "blocked"
)

// Entry is one thing that OpenCode runs or reaches.
type Entry struct {
	Kind Kind
	// Name and Value are safe to show. Value is a command line, an address, a
	// package or a file, with any placeholder as it is written.
	Name, Value string
	At          source.Span
	State       State
	// Downloads are the packages, images and repositories that it fetches to run.
	Downloads []Download
	// Local is set for code that is kept with the setup.
	Local bool
	// Unseen is set if what runs cannot be seen from here.
	Unseen bool

	// written is Value without the masks.
	written string
	// target is what it runs or reaches, the same wherever the entry is written.
	target string
	// environment is all else that the entry is given: variables, headers and options.
	environment string
	// leftOut names the parts of it that are switched off.
	leftOut []string
	// code returns a digest of the local files that it runs. It may be nil.
	code func() string
	// text returns the code of an entry that is one local file. It is nil for the others.
	text func() string
}

func (e *Entry) String() string { return fmt.Sprintf("%s %q", e.Kind, e.Name) }

// Pinned reports whether all that the entry runs has a fixed version. It is not
// judged for an address or for a program that is already installed.
func (e *Entry) Pinned() (pinned, judged bool) {
	if _, floating := e.Floating(); floating {
		return false, true
	}
	judged = e.Local || len(e.Downloads) > 0
	return judged, judged
}

// Floating returns the first download that has no fixed version.
func (e *Entry) Floating() (Download, bool) {
	for _, download := range e.Downloads {
		if !download.Pinned {
			return download, true
		}
	}
	return Download{}, false
}

// Matches reports whether a pattern matches the entry's value. A package that is fetched
// under another's name is judged by what it fetches, unless the pattern spells all of it out.
func (e *Entry) Matches(pattern *policy.Pattern) bool {
	fetched := e.written
	for _, download := range e.Downloads {
		fetched = strings.ReplaceAll(fetched, download.alias+download.aliased, download.aliased)
	}
	return pattern.Match(fetched) || pattern.IsLiteral() && pattern.Match(e.written)
}
