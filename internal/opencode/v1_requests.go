package opencode

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// openedPath leaves ~ alone: to V1's file tools it is a folder of the project.
func (v1) openedPath(s *Setup, typed string) string { return s.resolve(typed) }

// fileResource on V1 is the path from the git root, or from / outside git.
func (v1) fileResource(s *Setup, path string) string {
	top, _ := s.Folders()
	relative := relativeTo(cmp.Or(top, string(filepath.Separator)), path)
	if relative == "." {
		return ""
	}
	return relative
}

func (v v1) splitLine(text string) shellParts {
	line, err := parseShellLine(text, v1Mend)
	// V1 makes what it can of a line that the shell will reject.
	if mistake, found := errors.AsType[syntax.ParseError](err); found {
		line, err = parseShellLine(text[:min(offset(mistake.Pos), len(text))], v1Mend)
	}
	if err != nil || line.text == "" && text != "" {
		return shellParts{commands: []commandText{{text: strings.TrimSpace(text)}}}
	}
	var parts shellParts
	for _, s := range line.statements {
		parts.paths = append(parts.paths, v1Paths(line, s)...)
		if v1AsksAbout(s) {
			end, inner := v1CutAtPattern(line, s)
			parts.commands = append(parts.commands, line.between(s.start, end))
			line.backquoted = append(line.backquoted, inner...)
		}
	}
	for _, inner := range line.backquoted {
		parts.include(v.splitLine(inner.text), inner.start)
	}
	return parts
}

// v1CutAtPattern is v1End for a command that may have a pattern such as !(a|b). V1 takes what is in the
// brackets for a subshell, and the words after that for another command. Those lines are returned too.
func v1CutAtPattern(line shellLine, s statement) (end int, lines []commandText) {
	end = v1End(line, s)
	for _, word := range s.words() {
		for _, part := range word.Parts {
			pattern, isPattern := part.(*syntax.ExtGlob)
			if !isPattern {
				continue
			}
			lines = append(lines, line.between(offset(pattern.Pattern.Pos()), offset(pattern.Pattern.End())))
			if after := offset(pattern.End()); after < offset(s.Cmd.End()) {
				return after, append(lines, line.between(after, end))
			}
		}
	}
	return end, lines
}

// v1AsksAbout reports whether V1 takes a statement for a command. A redirect
// of anything else is in no request.
func v1AsksAbout(s statement) bool {
	_, isArithmetic := s.Cmd.(*syntax.ArithmCmd)
	_, isCall := s.Cmd.(*syntax.CallExpr)
	switch {
	case s.timed || isArithmetic:
		return true
	case s.declares():
		onlyAssigns := isCall && len(s.words()) == 0
		return onlyAssigns && len(s.Redirs) > 0
	default:
		return s.isSimple() && s.name() != "[" && !isFolderChange(s.name())
	}
}

// v1End returns where a command's request ends. After &&, ||, | or !, V1 takes
// the redirects that follow the command's name for those of the whole chain.
func v1End(line shellLine, s statement) int {
	if !s.chained && !s.Negated {
		end, unclosed := line.endWithDocuments(s)
		if unclosed != nil {
			return offset(unclosed.Pos())
		}
		return end
	}
	name := s.start
	if words := s.words(); len(words) > 0 {
		name = offset(words[0].Pos())
	}
	for _, redirect := range s.Redirs {
		if start := offset(redirect.Pos()); start > name && redirect.Op != syntax.WordHdoc {
			return start
		}
	}
	return s.end()
}

// v1Paths returns the operands that V1 checks against the project's bounds. It
// does so for a few programs, and only as far as an operand is plain text.
func v1Paths(line shellLine, s statement) []pathOperand {
	changesFolder := isFolderChange(s.name())
	if s.timed || !changesFolder && !v1ChecksPathsOf(s.name()) {
		return nil
	}
	likely := likelyFile
	if changesFolder {
		likely = likelyFolder
	}
	end := v1End(line, s)
	var paths []pathOperand
	for _, word := range s.words()[1:] {
		text := line.source(word)
		isFlag := strings.HasPrefix(text, "-") || s.name() == "chmod" && strings.HasPrefix(text, "+")
		path := withoutOuterQuotes(text)
		path = path[:strings.IndexAny(path+"*", "*?[")]
		if !isFlag && path != "" && !strings.ContainsAny(path, "$`") && offset(word.Pos()) < end {
			paths = append(paths, pathOperand{path: path, kind: max(kindOf(path), likely)})
		}
	}
	return paths
}

func v1ChecksPathsOf(program string) bool {
	return slices.Contains([]string{
		"rm", "cp", "mv", "mkdir", "touch", "chmod", "chown", "cat",
		"get-content", "set-content", "add-content", "copy-item", "move-item", "remove-item", "new-item", "rename-item",
	}, program)
}

func withoutOuterQuotes(word string) string {
	last := len(word) - 1
	if last > 0 && (word[0] == '"' || word[0] == '\'') && word[last] == word[0] {
		return word[1:last]
	}
	return word
}
