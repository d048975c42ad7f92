package opencode

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// longestLine is the most that V2 reads. It also bounds the depth that the parser can reach.
const longestLine = 64 << 10

var errLongLine = errors.New("the line is too long")

var shellParsers = sync.Pool{New: func() any { return syntax.NewParser() }}

// shellLine is a line that parsed.
type shellLine struct {
	text       string
	statements []statement
	// backquoted are the texts between backquotes. Each generation reads them as lines of their own.
	backquoted []commandText
}

func parseShellLine(text string, mend mending) (shellLine, error) {
	if len(text) > longestLine {
		return shellLine{}, errLongLine
	}
	parser := shellParsers.Get().(*syntax.Parser)
	defer shellParsers.Put(parser)
	file, err := parseMended(parser, text, mend)
	if err != nil {
		return shellLine{}, err
	}
	line := shellLine{text: text}
	line.statements = statementsIn(line.withoutBackquoted(file))
	return line, nil
}

// withoutBackquoted returns the statements that stand outside backquotes, and notes the texts inside them.
func (l *shellLine) withoutBackquoted(file *syntax.File) []*syntax.Stmt {
	var all []*syntax.Stmt
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			all = append(all, node)
		case *syntax.CmdSubst:
			if node.Backquotes {
				l.backquoted = append(l.backquoted, l.between(offset(node.Left)+1, offset(node.Right)))
				return false
			}
		}
		return true
	})
	return all
}

// statementsIn lists all statements, nested ones too. One that only joins or
// wraps others hands on to them what it knows.
func statementsIn(all []*syntax.Stmt) []statement {
	var statements []statement
	handedOn := map[*syntax.Stmt]statement{}
	for _, stmt := range all {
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

// between returns a piece of the line.
func (l shellLine) between(start, end int) commandText {
	end = min(end, len(l.text))
	start = min(start, end)
	return commandText{start: start, text: strings.TrimSpace(l.text[start:end])}
}

func (l shellLine) source(node syntax.Node) string {
	return l.between(offset(node.Pos()), offset(node.End())).text
}

// endWithDocuments returns where a statement ends, with the text of its
// here-documents. It also returns the first of them that is never closed, or nil.
func (l shellLine) endWithDocuments(s statement) (end int, unclosed *syntax.Redirect) {
	end = min(s.end(), len(l.text))
	for _, redirect := range s.Redirs {
		if redirect.Op != syntax.Hdoc && redirect.Op != syntax.DashHdoc {
			continue
		}
		next, closed := l.endOfDocument(end, withoutQuotes(l.source(redirect.Word)))
		if !closed {
			return end, redirect
		}
		end = next
	}
	return end, nil
}

// endOfDocument returns the end of the first line after an offset that is the delimiter.
func (l shellLine) endOfDocument(after int, delimiter string) (end int, closed bool) {
	end = after
	for line := range strings.Lines(l.text[after:]) {
		content := strings.TrimSuffix(line, "\n")
		if end > after && strings.TrimLeft(content, "\t") == delimiter {
			return end + len(content), true
		}
		end += len(line)
	}
	return end, false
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
