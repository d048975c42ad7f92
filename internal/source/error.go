package source

// ErrorKind says why a document has no tree.
type ErrorKind uint8

// The kinds of error.
const (
	// Malformed is a fault of syntax.
	Malformed ErrorKind = iota
	// Empty is a file with nothing but blanks and comments.
	Empty
	// KeyTwice is a key that YAML finds twice in one mapping.
	KeyTwice
	// Unreadable is a file that could not be read, or is past a limit. OpenCode may well read it.
	Unreadable
	// Unknowable is a file whose tree depends on something that cannot be seen.
	Unknowable
)

// Error is a parser's diagnosis of why a document has no tree. It quotes nothing
// from the file but the names of keys, since the rest may be secret.
type Error struct {
	Kind ErrorKind
	At   Span
	// Earlier is the first of two keys, or the value that a missing comma belongs after.
	Earlier       Span
	Cause, Advice string
	// Repair mends the fault, where only one way can be meant.
	Repair []Edit
}

func (e *Error) Error() string { return e.Cause }

// Checked reports whether the error is a fault of the file, and not merely
// something that stops it from being checked.
func (e *Error) Checked() bool { return e.Kind != Unreadable && e.Kind != Unknowable }

// diagnosis is the cause of a fault, and what to do about it.
type diagnosis struct{ cause, advice string }

var escapedQuote = diagnosis{"a web page has turned a quote into &quot; here", `write " in its place`}

func (d diagnosis) at(span Span) *Error {
	return &Error{Kind: Malformed, At: span, Cause: d.cause, Advice: d.advice}
}

func malformed(at Span, cause, advice string) *Error {
	return diagnosis{cause: cause, advice: advice}.at(at)
}

// OverLimit is the error of a file that is too much to check.
func OverLimit(at Span, cause string) *Error { return &Error{Kind: Unreadable, At: at, Cause: cause} }

func unknowable(at Span, cause string) *Error { return &Error{Kind: Unknowable, At: at, Cause: cause} }
