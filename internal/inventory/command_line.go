package inventory

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"ocvet/internal/opencode"
)

// This file finds the runners in a command line.

// deepestLine bounds the lines within lines, as in sh -c "sh -c ...".
const deepestLine = 4

// downloadsOf returns what a command fetches. A word may be a shell's whole line.
func (l *lister) downloadsOf(words []string) []Download {
	type command string
	question := command(strings.Join(words, "\x00"))
	return opencode.Remembered(l.Setup, question, func(command) []Download { return downloadsWithin(words, 0) })
}

// downloadsWithin counts a runner wherever it stands, since many programs, such as
// env, op run and cmd /c, start the rest of their line.
func downloadsWithin(words []string, depth int) []Download {
	var downloads []Download
	for i, word := range words {
		for _, r := range runners {
			if arguments, starts := r.startedBy(words[i:]); starts {
				downloads = append(downloads, r.downloads(arguments)...)
			}
		}
		if strings.Contains(word, " ") && depth < deepestLine { // it may be a line, as after sh -c or --stdio
			for _, command := range commandsOf(word) {
				downloads = append(downloads, downloadsWithin(command, depth+1)...)
			}
		}
	}
	return downloads
}

// commandsOf returns the words of each command of a shell line, without their quotes.
func commandsOf(line string) [][]string {
	const longestLine = 16 << 10 // which bounds the depth that the parser can reach
	if len(line) > longestLine {
		return [][]string{strings.Fields(line)}
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return [][]string{strings.Fields(line)}
	}
	var commands [][]string
	for node := range syntax.Preorder(file) {
		if call, ok := node.(*syntax.CallExpr); ok {
			var words []string
			for _, word := range call.Args {
				end := min(int(word.End().Offset()), len(line))
				words = append(words, strings.Trim(line[min(int(word.Pos().Offset()), end):end], `"'`))
			}
			commands = append(commands, words)
		}
	}
	return commands
}
