// Package catalogue knows what programs can do: the forms in which each one
// reads, writes, fetches or runs something, and the other ways to spell a
// command. The facts are in programs/*.txt, which docs/catalogue.md describes.
package catalogue

import (
	"embed"
	"slices"
	"strings"
	"sync"
)

//go:embed programs/*.txt
var files embed.FS

// Entry is what is known about one command.
type Entry struct {
	// Command is a program and its subcommands, if any: "sort", "git diff".
	Command string
	// Harmless means that the command only looks or reports, apart from its forms.
	Harmless bool
	// Overt means that whoever allows the command knows that it changes files, fetches or runs code.
	Overt bool
	Forms []Form

	// partial means that some arguments make the command do more than its forms show.
	partial  bool
	spelling spellingFacts
}

type catalogue struct {
	entries   []*Entry
	byCommand map[string]*Entry
	byProgram map[string][]*Entry
	// hasSubcommands holds each command that a longer one starts with.
	hasSubcommands map[string]bool
	byEffect       map[Effect][]*Form
}

var load = sync.OnceValue(func() *catalogue {
	entries, err := parseFiles(files)
	if err != nil {
		panic(err) // The files are part of the binary, and the tests parse them.
	}
	return index(entries)
})

func index(entries []*Entry) *catalogue {
	c := &catalogue{
		entries:        entries,
		byCommand:      make(map[string]*Entry, len(entries)),
		byProgram:      map[string][]*Entry{},
		hasSubcommands: map[string]bool{},
		byEffect:       map[Effect][]*Form{},
	}
	for _, entry := range entries {
		c.byCommand[entry.Command] = entry
		program, _, _ := strings.Cut(entry.Command, " ")
		c.byProgram[program] = append(c.byProgram[program], entry)
		space := strings.LastIndexByte(entry.Command, ' ')
		if space >= 0 && isSubcommand(entry.Command[space+1:]) {
			c.hasSubcommands[entry.Command[:space]] = true
		}
	}
	for _, rare := range []bool{false, true} {
		for _, entry := range entries {
			for i := range entry.Forms {
				if form := &entry.Forms[i]; form.Rare == rare {
					c.byEffect[form.Effect] = append(c.byEffect[form.Effect], form)
				}
			}
		}
	}
	return c
}

// Preload starts to read the catalogue, for a caller that has other work to do first.
func Preload() { go load() }

// EntriesOf returns the entries of a program and its subcommands. Callers must not change them.
func EntriesOf(program string) []*Entry { return load().byProgram[program] }

// Forms returns the forms that have an effect, plainest first. Callers must not change them.
func Forms(effect Effect) []*Form { return load().byEffect[effect] }

// Lookup returns the entry for the longest command that a line starts with, or
// nil. A program with subcommands does not answer for one that is not listed.
func Lookup(line string) *Entry {
	words := strings.Fields(line)
	entry := longestEntry(words)
	if entry == nil || !load().hasSubcommands[entry.Command] {
		return entry
	}
	rest := words[entry.length():]
	if len(rest) > 0 && isSubcommand(rest[0]) {
		return nil
	}
	return entry
}

// Judges reports whether the catalogue knows the command that a shell rule's
// pattern names. If it does not, having no route says nothing about the rule.
func Judges(pattern string) bool {
	if KnowsPartly(pattern) {
		return false
	}
	named := namedBy(pattern)
	command := strings.TrimSpace(named)
	if load().hasSubcommands[command] && strings.HasSuffix(pattern, "*") {
		// The pattern admits subcommands that are not listed. They add nothing to running any command.
		return slices.ContainsFunc(Forms(Run), func(form *Form) bool { return strings.HasPrefix(form.Line, command+" ") })
	}
	return Lookup(named) != nil || AsksAboutProgram(named) || len(ProjectForms(pattern)) > 0
}

// KnowsPartly reports whether a pattern leaves the arguments open for a command that can do more than its forms show.
func KnowsPartly(pattern string) bool {
	named := namedBy(pattern)
	entry := Lookup(named)
	return entry != nil && entry.partial && !strings.HasSuffix(pattern, named) && !AsksAboutProgram(named)
}

// namedBy returns the first run of plain text in a pattern.
func namedBy(pattern string) string {
	named := strings.TrimLeft(pattern, "* ")
	if wildcard := strings.IndexAny(named, "*?"); wildcard >= 0 {
		return named[:wildcard]
	}
	return named
}

// AsksAboutProgram reports whether a line only asks a known program for its version or help.
func AsksAboutProgram(line string) bool {
	words := strings.Fields(line)
	if len(words) != 2 || !slices.Contains([]string{"--version", "--help"}, words[1]) {
		return false
	}
	program := load().byCommand[words[0]]
	if program == nil {
		return load().hasSubcommands[words[0]]
	}
	// A project's own script runs all the same, and a test runner loads the project's plugins for its help.
	runsProject := slices.ContainsFunc(program.Forms, func(form Form) bool { return form.Effect == RunProject })
	return !strings.Contains(words[0], "/") && (words[1] == "--version" || !runsProject)
}

// HasSubcommands reports whether the catalogue lists subcommands of a program.
func HasSubcommands(program string) bool { return load().hasSubcommands[program] }

// deepestCommand is the most words that a command has, as in "gh pr view".
const deepestCommand = 3

func longestEntry(words []string) *Entry {
	for length := min(len(words), deepestCommand); length > 0; length-- {
		if entry := load().byCommand[strings.Join(words[:length], " ")]; entry != nil {
			return entry
		}
	}
	return nil
}

// length counts the words of the command.
func (e *Entry) length() int { return strings.Count(e.Command, " ") + 1 }

func isSubcommand(word string) bool {
	return word[0] != '-' && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz-") == ""
}
