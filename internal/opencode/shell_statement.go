package opencode

import "mvdan.cc/sh/v3/syntax"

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
