package opencode

import (
	"errors"
	"slices"
	"strings"
	"sync"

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
	path     string
	isFolder bool
}

// longestLine is the most that V2 reads. It also bounds the depth that the parser can reach.
const longestLine = 64 << 10

var errLongLine = errors.New("the line is too long")

var shellParsers = sync.Pool{New: func() any { return syntax.NewParser() }}

// shellLine is a line that parsed.
type shellLine struct {
	text       string
	statements []statement
}

// statement is one command of a line, simple or compound.
type statement struct {
	*syntax.Stmt
	// start is where its text starts, which may be at a keyword such as time.
	start int
	// chained is set if it follows &&, || or |.
	chained bool
	// timed is set if it has such a keyword.
	timed bool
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

func parseShellLine(text string) (shellLine, error) {
	if len(text) > longestLine {
		return shellLine{}, errLongLine
	}
	parser := shellParsers.Get().(*syntax.Parser)
	defer shellParsers.Put(parser)
	file, err := parser.Parse(strings.NewReader(text), "")
	if err != nil {
		return shellLine{}, err
	}
	return shellLine{text: text, statements: statementsIn(file)}, nil
}

// statementsIn lists all statements, nested ones too. One that only joins or
// wraps others hands on to them what it knows.
func statementsIn(file *syntax.File) []statement {
	var statements []statement
	handedOn := map[*syntax.Stmt]statement{}
	for node := range syntax.Preorder(file) {
		stmt, isStatement := node.(*syntax.Stmt)
		if !isStatement {
			continue
		}
		current := handedOn[stmt]
		current.Stmt = stmt
		if !current.timed {
			current.start = startOf(stmt)
		}
		switch command := stmt.Cmd.(type) {
		case *syntax.BinaryCmd:
			handedOn[command.X] = current
			handedOn[command.Y] = statement{chained: true}
		case *syntax.TimeClause:
			current.timed = true
			handedOn[command.Stmt] = current
		case *syntax.CoprocClause:
			current.timed = true
			handedOn[command.Stmt] = current
		default:
			statements = append(statements, current)
		}
	}
	return statements
}

// startOf returns where a statement's command or first redirect starts. A leading ! is no part of it.
func startOf(stmt *syntax.Stmt) int {
	var starts []int
	if stmt.Cmd != nil {
		starts = append(starts, offset(stmt.Cmd.Pos()))
	}
	if len(stmt.Redirs) > 0 {
		starts = append(starts, offset(stmt.Redirs[0].Pos()))
	}
	if len(starts) == 0 {
		return offset(stmt.Pos())
	}
	return slices.Min(starts)
}

func offset(position syntax.Pos) int { return int(position.Offset()) }

// end returns where the statement's words and redirects end, without the text of a here-document.
func (s statement) end() int {
	end := s.start
	if s.Cmd != nil {
		end = offset(s.Cmd.End())
	}
	for _, redirect := range s.Redirs {
		end = max(end, offset(redirect.Word.End()))
	}
	return end
}

// words returns the words of a simple command, without its assignments.
func (s statement) words() []*syntax.Word {
	if call, isCall := s.Cmd.(*syntax.CallExpr); isCall {
		return call.Args
	}
	return nil
}

// name returns the first word of a simple command, if it is written plainly.
func (s statement) name() string {
	if words := s.words(); len(words) > 0 {
		return words[0].Lit()
	}
	return ""
}

// declares reports whether the statement only sets or unsets variables.
func (s statement) declares() bool {
	switch command := s.Cmd.(type) {
	case *syntax.DeclClause:
		return !s.timed && len(command.Assigns) == 0 && command.Variant.Value != "nameref"
	case *syntax.CallExpr:
		unsets := s.name() == "unset" || s.name() == "unsetenv"
		return !s.timed && (len(command.Args) == 0 || unsets && len(command.Assigns) == 0)
	default:
		return false
	}
}

// isSimple reports whether the statement is a list of words, and no compound such as a loop.
func (s statement) isSimple() bool {
	switch s.Cmd.(type) {
	case *syntax.CallExpr, *syntax.DeclClause, *syntax.LetClause:
		return true
	default:
		return false
	}
}

// isFolderChange reports whether OpenCode takes a program for one that only changes the folder.
func isFolderChange(name string) bool {
	return slices.Contains([]string{"cd", "chdir", "popd", "pushd", "push-location", "set-location"}, name)
}

// between returns a piece of the line.
func (l shellLine) between(start, end int) commandText {
	end = min(end, len(l.text))
	start = min(start, end)
	return commandText{start: start, text: strings.TrimSpace(l.text[start:end])}
}

func (l shellLine) source(node syntax.Node) string {
	return l.between(offset(node.Pos()), offset(node.End())).text
}

// endWithDocuments returns where a statement ends, with the text of its here-documents.
func (l shellLine) endWithDocuments(s statement) int {
	end := min(s.end(), len(l.text))
	for _, redirect := range s.Redirs {
		if redirect.Op == syntax.Hdoc || redirect.Op == syntax.DashHdoc {
			end = l.endOfDocument(end, withoutQuotes(l.source(redirect.Word)))
		}
	}
	return end
}

// endOfDocument returns the end of the first line after an offset that is the delimiter.
func (l shellLine) endOfDocument(after int, delimiter string) int {
	end := after
	for line := range strings.Lines(l.text[after:]) {
		content := strings.TrimSuffix(line, "\n")
		if end > after && strings.TrimLeft(content, "\t") == delimiter {
			return end + len(content)
		}
		end += len(line)
	}
	return end
}

// withoutQuotes returns a word as the shell reads it, if it has no expansion.
func withoutQuotes(word string) string {
	var plain strings.Builder
	var quote rune
	escaped := false
	for _, r := range word {
		switch {
		case escaped:
			escaped = false
			plain.WriteRune(r)
		case r == '\\' && quote != '\'':
			escaped = true
		case r == quote:
			quote = 0
		case quote == 0 && (r == '\'' || r == '"'):
			quote = r
		default:
			plain.WriteRune(r)
		}
	}
	return plain.String()
}
