package opencode

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"
)

func (v2) openedPath(s *Setup, typed string) string { return s.Absolute(typed) }

// fileResource on V2 is the path from the start folder inside the project, and the full path outside.
func (v2) fileResource(s *Setup, path string) string {
	if !s.InProject(path) {
		return filepath.ToSlash(path)
	}
	return strings.ReplaceAll(s.ShellName(path), `\`, "/")
}

func (v v2) splitLine(text string) shellParts {
	line, err := parseShellLine(text, v2Mend)
	if err != nil || v2CannotRead(line) {
		return shellParts{refused: true}
	}
	var parts shellParts
	for _, s := range line.statements {
		folders, allKnown := v2Folders(line, s)
		parts.paths = append(parts.paths, folders...)
		switch {
		case allKnown && isFolderChange(s.name()) && !s.timed:
			// The folder's own request is the only one, whatever redirects follow.
		case s.isSimple() && (!s.declares() || len(s.Redirs) > 0):
			parts.commands = append(parts.commands, line.between(s.start, v2End(line, s)))
		case s.Cmd == nil || slices.ContainsFunc(s.Redirs, opensFile):
			parts.commands = append(parts.commands, v2Redirects(line, s)...)
		}
	}
	for _, quoted := range line.backquoted {
		inner := v.splitLine(unescapeBackquoted(quoted.text))
		if inner.refused {
			return inner
		}
		parts.include(inner, quoted.start)
	}
	return parts
}

// unescapeBackquoted returns the line that the shell runs for a text between backquotes.
func unescapeBackquoted(text string) string {
	return strings.NewReplacer("\\`", "`", `\$`, "$", `\\`, `\`).Replace(text)
}

// v2CannotRead reports whether a line that the shell accepts could hide a command from V2.
func v2CannotRead(line shellLine) bool {
	return slices.ContainsFunc(line.statements, func(s statement) bool {
		command := line.between(s.start, s.end())
		definesAlias := s.name() == "alias" && strings.Contains(command.text, "=")
		endsInCR := strings.HasPrefix(line.text[command.start+len(command.text):], "\r")
		_, unclosed := line.endWithDocuments(s)
		return definesAlias || endsInCR || unclosed != nil || slices.ContainsFunc(s.words(), hasOddSpace)
	})
}

// hasOddSpace reports whether a word has a blank outside quotes that the shell takes for a letter.
func hasOddSpace(word *syntax.Word) bool {
	isOdd := func(r rune) bool { return unicode.IsSpace(r) && !strings.ContainsRune(" \t\n", r) }
	return slices.ContainsFunc(word.Parts, func(part syntax.WordPart) bool {
		literal, isLiteral := part.(*syntax.Lit)
		return isLiteral && strings.ContainsFunc(literal.Value, isOdd)
	})
}

// v2End returns where a command's request ends. Only the last command of a
// line has the text of its here-documents.
func v2End(line shellLine, s statement) int {
	rest := line.text[min(s.end(), len(line.text)):]
	if strings.HasPrefix(strings.TrimLeft(rest, " \t"), "\n") {
		end, _ := line.endWithDocuments(s) // V2 has refused one that is not closed
		return end
	}
	return s.end()
}

// v2Redirects returns the request for redirects that belong to no simple command.
func v2Redirects(line shellLine, s statement) []commandText {
	if len(s.Redirs) == 0 {
		return nil
	}
	return []commandText{line.between(offset(s.Redirs[0].Pos()), v2End(line, s))}
}

// opensFile reports whether a redirect does more than copy or close a descriptor, as 2>&1 does.
func opensFile(redirect *syntax.Redirect) bool {
	copies := redirect.Op == syntax.DplIn || redirect.Op == syntax.DplOut
	target := redirect.Word.Lit()
	return !copies || target == "" || strings.Trim(target, "0123456789-") != ""
}

// v2Folders returns the folders that a command changes to, and whether V2 can tell them all.
func v2Folders(line shellLine, s statement) (folders []pathOperand, allKnown bool) {
	words := s.words()
	for len(words) > 0 && (words[0].Lit() == "builtin" || words[0].Lit() == "command") {
		words = words[1:]
	}
	if len(words) == 0 || !isFolderChange(words[0].Lit()) || words[0].Lit() == "popd" {
		return nil, false
	}
	operands := 0
	for _, word := range words[1:] {
		text := line.source(word)
		if text != "-" && strings.HasPrefix(text, "-") {
			continue
		}
		operands++
		if v2KnowsFolder(text) {
			folders = append(folders, pathOperand{path: withoutQuotes(text), kind: surelyFolder})
		}
	}
	return folders, operands > 0 && len(folders) == operands
}

// v2KnowsFolder reports whether a word names a folder with no help from the shell.
func v2KnowsFolder(word string) bool {
	// A wildcard after a dot could stand for "..".
	mayLeave := slices.ContainsFunc(strings.Split(word, "/"), func(name string) bool {
		return strings.HasPrefix(name, ".") && strings.ContainsAny(name, "*?[")
	})
	expands := strings.ContainsAny(word, "$`") || strings.Contains(word, "{") && strings.Contains(word, ",")
	return word != "-" && !mayLeave && !expands
}
