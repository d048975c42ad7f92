package catalogue

import (
	"slices"
	"strings"
)

// Spelling is another way to write a command, with the same effect.
type Spelling struct {
	Line string
	// Rare means that nobody writes it so, except to get past a rule.
	Rare bool
}

// spellingFacts are what an entry says about the ways to write its command.
type spellingFacts struct {
	// folder is where the program is on most systems.
	folder string
	// options change nothing, and may stand right after the program.
	options []string
	// aliases are other names of the whole command.
	aliases []string
	// standIns are other commands that do the same job, with slots for the arguments.
	standIns []string
	// switches are the flags that take no value. Each item has the names of one, with spaces between.
	switches []string
}

// Spellings returns other ways to write one simple command, plainest first.
func Spellings(command string) []Spelling {
	words := simpleWords(command)
	if words == nil {
		return nil
	}
	var spellings []Spelling
	add := func(lines []string, rare bool) {
		for _, line := range lines {
			isKnown := func(known Spelling) bool { return known.Line == line }
			if line != command && !slices.ContainsFunc(spellings, isKnown) {
				spellings = append(spellings, Spelling{Line: line, Rare: rare})
			}
		}
	}
	add(withOptions(words), false)
	entry := longestEntry(words)
	if entry != nil {
		add(entry.withAliases(words), false)
		add(entry.withOtherSwitches(words), false)
	}
	add(withPrefixes(words), false)
	if entry != nil {
		for _, line := range entry.withStandIns(words) {
			takesFlagBack := strings.Count(line, " --no-") > strings.Count(command, " --no-")
			add([]string{line}, takesFlagBack)
		}
	}
	add(withQuoting(words), true)
	return spellings
}

func join(parts ...[]string) string { return strings.Join(slices.Concat(parts...), " ") }

// withOptions puts an option that changes nothing after the program: `git -C . push`.
func withOptions(words []string) []string {
	program := load().byCommand[words[0]]
	if program == nil || len(words) == 1 {
		return nil
	}
	var lines []string
	for _, option := range program.spelling.options {
		lines = append(lines, join(words[:1], []string{option}, words[1:]))
	}
	return lines
}

func (e *Entry) withAliases(words []string) []string {
	var lines []string
	for _, alias := range e.spelling.aliases {
		lines = append(lines, join([]string{alias}, words[e.length():]))
	}
	return lines
}

// withPrefixes puts an assignment or the program's folder first.
func withPrefixes(words []string) []string {
	lines := []string{"X=1 " + join(words)}
	if program := load().byCommand[words[0]]; program != nil && program.spelling.folder != "" {
		lines = append(lines, program.spelling.folder+"/"+join(words))
	}
	return lines
}

// mostQuotedWords keeps the spellings of a long command few.
const mostQuotedWords = 6

// withQuoting changes only what the shell removes: quotes and spaces.
func withQuoting(words []string) []string {
	var lines []string
	for i := min(len(words), mostQuotedWords) - 1; i >= 0; i-- {
		word := words[i]
		if strings.Trim(word, inertBytes) != "" {
			continue
		}
		lines = append(lines, join(words[:i], []string{"'" + word + "'"}, words[i+1:]))
		// Quotes inside a word also get past a pattern such as `*push*`.
		if last := len(word) - 1; last > 0 {
			lines = append(lines, join(words[:i], []string{word[:last] + "''" + word[last:]}, words[i+1:]))
		}
	}
	if len(words) > 1 {
		lines = append(lines, words[0]+"  "+join(words[1:]))
	}
	return lines
}
