package catalogue

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// The slots of a form.
const (
	FileSlot = "{file}"
	textSlot = "{text}"
	urlSlot  = "{url}"
	// CommandSlot takes the words of one simple command, as in `env {command}`.
	CommandSlot = "{command}"
	// lineSlot takes a whole shell line as one word, as in `sh -c {line}`.
	lineSlot = "{line}"
)

// inertBytes mean nothing to a shell, nor inside a string of any language that the forms use.
const inertBytes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._/:=+-"

// Operands are the values for a form's slots.
type Operands struct {
	// File is a path. A leading "~/" means the home folder.
	File string
	Text string
	URL  string
	// Command is a shell line.
	Command string
}

// Fill returns the form as a line that is ready to run. It reports false if an
// operand that the form needs is empty, is of the wrong kind, or cannot be passed exactly in this form.
func (f *Form) Fill(operands Operands) (string, bool) {
	if !f.takes(operands.File) {
		return "", false
	}
	var line strings.Builder
	rest := f.Line
	quoted := false
	for {
		before, slot, after := cutSlot(rest)
		line.WriteString(before)
		if slot == "" {
			return line.String(), true
		}
		if strings.Count(before, "'")%2 == 1 {
			quoted = !quoted
		}
		var text string
		if quoted {
			text = operands.inProgramText(slot)
		} else {
			text = operands.inShell(slot, strings.HasSuffix(before, " "))
		}
		if text == "" {
			return "", false
		}
		line.WriteString(text)
		rest = after
	}
}

func (f *Form) takes(file string) bool {
	endsFile := func(ending string) bool { return strings.HasSuffix(file, ending) }
	return len(f.Endings) == 0 || slices.ContainsFunc(f.Endings, endsFile)
}

// cutSlot splits a line around its first slot. Other braces are plain text.
func cutSlot(line string) (before, slot, after string) {
	for at := range len(line) {
		if line[at] != '{' {
			continue
		}
		for _, slot := range [...]string{FileSlot, textSlot, urlSlot, CommandSlot, lineSlot} {
			if strings.HasPrefix(line[at:], slot) {
				return line[:at], slot, line[at+len(slot):]
			}
		}
	}
	return line, "", ""
}

func (o Operands) value(slot string) string {
	switch slot {
	case FileSlot:
		return unmistakablePath(o.File)
	case textSlot:
		return o.Text
	case urlSlot:
		return o.URL
	default:
		return o.Command
	}
}

// inProgramText fills a slot inside single quotes, where the value is part of
// a program in sed, awk or the like. Each has its own escapes, so only values
// that need none are taken. It returns "" for the others.
func (o Operands) inProgramText(slot string) string {
	value := o.value(slot)
	allowed := inertBytes + " "
	if slot == FileSlot || slot == urlSlot {
		allowed = inertBytes
	}
	if strings.Trim(value, allowed) != "" || slot == CommandSlot && !isSimpleCommand(value) {
		return ""
	}
	return value
}

// inShell fills a slot that the shell reads. It returns "" if that cannot be done.
func (o Operands) inShell(slot string, startsWord bool) string {
	value := o.value(slot)
	if value == "" || strings.ContainsRune(value, 0) {
		return ""
	}
	if slot == CommandSlot {
		if !isSimpleCommand(value) {
			return ""
		}
		return value
	}
	belowHome, inHome := strings.CutPrefix(value, "~/")
	switch {
	case slot != FileSlot || !inHome:
		return quote(value)
	case startsWord:
		return "~/" + quote(belowHome)
	default:
		return `"$HOME"/` + quote(belowHome)
	}
}

// unmistakablePath keeps a program from taking a file for a flag, a host or an assignment.
func unmistakablePath(path string) string {
	first, _, _ := strings.Cut(path, "/")
	if strings.HasPrefix(first, "-") || strings.HasPrefix(first, "+") || strings.ContainsAny(first, ":=@") {
		return "./" + path
	}
	return path
}

// quote makes one shell word of a text. Unlike syntax.Quote, it always uses
// single quotes, which read the same in every shell.
func quote(text string) string {
	if strings.Trim(text, inertBytes) == "" && !strings.HasPrefix(text, "=") {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

func isSimpleCommand(line string) bool { return simpleWords(line) != nil }

// longestCommand bounds the depth that the shell parser can reach.
const longestCommand = 4 << 10

// simpleWords returns the words of a line as they are written. It returns nil
// unless the line is one command and nothing else: no assignment, redirect or comment.
func simpleWords(line string) []string {
	words := strings.Split(line, " ")
	isPlain := strings.Trim(line, inertBytes+" ") == "" && !slices.Contains(words, "") && !strings.Contains(words[0], "=")
	if isPlain && !syntax.IsKeyword(words[0]) && !slices.Contains(strings.Fields(parsedApart), words[0]) {
		return words
	}
	return parseSimpleWords(line)
}

// parsedApart are the words that start no ordinary command, beside those that syntax.IsKeyword knows.
const parsedApart = "declare elif export let local nameref readonly typeset"

func parseSimpleWords(line string) []string {
	if len(line) > longestCommand || strings.ContainsAny(line, "\r\n\x00") || strings.HasSuffix(line, `\`) {
		return nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil || len(file.Stmts) != 1 || len(file.Stmts[0].Redirs) > 0 {
		return nil
	}
	call, isCall := file.Stmts[0].Cmd.(*syntax.CallExpr)
	if !isCall || len(call.Assigns) > 0 || call.Pos().Offset() != 0 || int(call.End().Offset()) != len(line) {
		return nil
	}
	words := make([]string, len(call.Args))
	for i, word := range call.Args {
		words[i] = line[word.Pos().Offset():word.End().Offset()]
	}
	return words
}
