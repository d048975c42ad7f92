package opencode

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// shellParts is what OpenCode finds in a shell line.
type shellParts struct {
	commands []commandText
	// paths are those that may need leave from external_directory.
	paths []pathOperand
	// refused is set if OpenCode does not run the line at all.
	refused bool
}

type commandText struct {
	start int
	text  string
}

type pathOperand struct {
	path string
	kind pathKind
}

// include adds what was found in a piece of the line that starts at an offset.
func (p *shellParts) include(inner shellParts, start int) {
	for _, command := range inner.commands {
		p.commands = append(p.commands, commandText{start: start + command.start, text: command.text})
	}
	p.paths = append(p.paths, inner.paths...)
}

// isPlainCommand is a quick test: true means that both generations ask about
// the line just as it is, and about nothing else. Most lines need no parser.
func isPlainCommand(line string) bool {
	const plainBytes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 ._/:=+-,@*"
	name, _, _ := strings.Cut(line, " ")
	switch name {
	case "", "alias", "builtin", "command", "declare", "export", "let", "local", "nameref", "readonly", "typeset",
		"unset", "unsetenv":
		return false
	}
	isSpecial := syntax.IsKeyword(name) || name == "elif" || isFolderChange(name) || v1ChecksPathsOf(name)
	return !isSpecial && !strings.Contains(name, "=") && len(line) <= longestLine &&
		!strings.HasSuffix(line, " ") && strings.Trim(line, plainBytes) == ""
}

// isFolderChange reports whether OpenCode takes a program for one that only changes the folder.
func isFolderChange(name string) bool {
	return slices.Contains([]string{"cd", "chdir", "popd", "pushd", "push-location", "set-location"}, name)
}
