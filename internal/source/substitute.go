package source

import (
	"strings"

	"ocvet/internal/lazy"
)

// State says what is known of a placeholder's value.
type State uint8

// The states.
const (
	// Found has a known value.
	Found State = iota
	// Absent is known not to be there, and reads as empty text.
	Absent
	// Unseen has a value that cannot be known.
	Unseen
	// Missing is a file that is not in the repository, so its value is not known either.
	Missing
)

// Placeholder is one {env:NAME} or {file:PATH}.
type Placeholder struct {
	Span
	IsFile bool
	State  State
	// Bare is set if it stands outside any string or comment.
	Bare bool

	// needsEscapes is set if its value went into the text with characters that a JSON string cannot hold.
	needsEscapes bool
}

// Substitutions supplies the values of placeholders.
type Substitutions struct {
	Env, File func(name string) (string, State)
	// EscapeEnvOnError parses again with escaped values if the raw ones break
	// the JSON, as V2 does.
	EscapeEnvOnError bool
}

var (
	envPlaceholder  = lazy.Regexp(`\{env:[^}]+\}`)
	filePlaceholder = lazy.Regexp(`\{file:[^}]+\}`)
	anyPlaceholder  = lazy.Regexp(`\{\{.*?\}\}|\{(?:env|file):(?:\{env:[^}]+\}|[^}])+\}`)
)

// ReplacePlaceholders puts other text in place of each placeholder and template action.
func ReplacePlaceholders(written, with string) string {
	if !strings.Contains(written, "{") {
		return written
	}
	return anyPlaceholder().ReplaceAllLiteralString(written, with)
}

// insertion turns a placeholder's value into the text that takes its place.
type insertion func(value string) string

func verbatim(value string) string { return value }

func escaped(value string) string {
	quoted := Quote(value)
	return quoted[1 : len(quoted)-1]
}

func trimmedAndEscaped(value string) string {
	return escaped(strings.TrimSpace(strings.TrimPrefix(value, BOM)))
}

// expand replaces placeholders in the text before it is parsed, as OpenCode
// does. It returns nil if the text would grow past the size limit.
func (p *parser) expand(t *text, insertEnv insertion) *text {
	if p.substitutions.Env != nil && strings.Contains(t.s, "{env:") {
		t = p.replace(t, envPlaceholder().FindAllStringIndex(t.s, -1), p.substitutions.Env, insertEnv)
	}
	if t != nil && p.substitutions.File != nil && strings.Contains(t.s, "{file:") {
		t = p.replace(t, fileReferences(t.s), p.substitutions.File, trimmedAndEscaped)
	}
	return t
}

// fileReferences finds each {file:} that is not on a line which starts with a comment.
func fileReferences(s string) [][]int {
	var found [][]int
	var scanned, lineStart int
	for _, match := range filePlaceholder().FindAllStringIndex(s, -1) {
		if i := strings.LastIndexByte(s[scanned:match[0]], '\n'); i >= 0 {
			lineStart = scanned + i + 1
		}
		scanned = match[0]
		if !strings.HasPrefix(strings.TrimLeft(s[lineStart:match[0]], " \t"+BOM), "//") {
			found = append(found, match)
		}
	}
	return found
}

func (p *parser) replace(t *text, matches [][]int, lookup func(string) (string, State), insert insertion) *text {
	var replacements []replacement
	size := len(t.s)
	for _, match := range matches {
		start, end := match[0], match[1]
		kind, name, _ := strings.Cut(t.s[start+1:end-1], ":")
		placeholder := Placeholder{Span: t.span(p.doc.File, start, end), IsFile: kind == "file", State: Unseen}
		var value string
		if !strings.Contains(name, hole) {
			value, placeholder.State = lookup(name)
		}
		placeholder.needsEscapes = insert(value) == value && escaped(value) != value
		p.doc.Placeholders = append(p.doc.Placeholders, placeholder)
		p.doubts.substituted = append(p.doubts.substituted, placeholder.Span)
		value = insert(value)
		if placeholder.State == Unseen || placeholder.State == Missing {
			p.doubts.unknown = append(p.doubts.unknown, placeholder.Span)
			value = hole
		}
		size += len(value)
		if size > 4*MaxFileSize {
			return nil
		}
		replacements = append(replacements, replacement{start: start, end: end, with: value})
	}
	return t.rewrite(replacements)
}
