package source

import (
	"regexp"
	"strings"
)

// State says what is known of a placeholder's value.
type State uint8

// The states. Absent reads as empty text; Unseen and Missing leave the value
// unknown, the latter because the file is not in the repository.
const (
	Found State = iota
	Absent
	Unseen
	Missing
)

// Placeholder is one {env:NAME} or {file:PATH}.
type Placeholder struct {
	Span
	IsFile bool
	State  State
	// Bare is set if it stands outside any string or comment.
	Bare bool
}

// Substitutions supplies the values of placeholders.
type Substitutions struct {
	Env, File func(name string) (string, State)
	// EscapeEnvOnError parses again with escaped values if the raw ones break
	// the JSON, as V2 does.
	EscapeEnvOnError bool
}

var (
	envPlaceholder  = regexp.MustCompile(`\{env:[^}]+\}`)
	filePlaceholder = regexp.MustCompile(`\{file:[^}]+\}`)
	anyPlaceholder  = regexp.MustCompile(`\{\{.*?\}\}|\{(?:env|file):(?:\{env:[^}]+\}|[^}])+\}`)
)

// ReplacePlaceholders puts other text in place of each placeholder and template action.
func ReplacePlaceholders(written, with string) string {
	return anyPlaceholder.ReplaceAllLiteralString(written, with)
}

// expand replaces placeholders in the text before it is parsed, as OpenCode
// does. It reports false if the text would grow past the size limit.
func (p *parser) expand(t *text, escapeEnv bool) (*text, bool) {
	t, ok := p.replaceAll(t, envPlaceholder, false, escapeEnv)
	if !ok {
		return t, false
	}
	return p.replaceAll(t, filePlaceholder, true, true)
}

func (p *parser) replaceAll(t *text, pattern *regexp.Regexp, isFile, escape bool) (*text, bool) {
	lookup := p.substitutions.Env
	if isFile {
		lookup = p.substitutions.File
	}
	if lookup == nil {
		return t, true
	}
	var replacements []replacement
	size, scanned, lineStart := len(t.s), 0, 0
	for _, match := range pattern.FindAllStringIndex(t.s, -1) {
		if i := strings.LastIndexByte(t.s[scanned:match[0]], '\n'); i >= 0 {
			lineStart = scanned + i + 1
		}
		scanned = match[0]
		if isFile && strings.HasPrefix(strings.TrimLeft(t.s[lineStart:match[0]], " \t"+BOM), "//") {
			continue
		}
		_, name, _ := strings.Cut(t.s[match[0]:match[1]-1], ":")
		value, state := "", Unseen
		if !strings.Contains(name, hole) {
			value, state = lookup(name)
		}
		span := t.span(p.doc.File, match[0], match[1])
		p.doubts.substituted = append(p.doubts.substituted, span)
		p.doc.Placeholders = append(p.doc.Placeholders, Placeholder{Span: span, IsFile: isFile, State: state})
		if isFile {
			value = strings.TrimSpace(strings.TrimPrefix(value, BOM))
		}
		switch {
		case state == Unseen || state == Missing:
			p.doubts.unknown = append(p.doubts.unknown, span)
			value = hole
		case escape:
			quoted := Quote(value)
			value = quoted[1 : len(quoted)-1]
		}
		if size += len(value); size > 4*MaxFileSize {
			return t, false
		}
		replacements = append(replacements, replacement{match[0], match[1], value})
	}
	return t.rewrite(replacements), true
}
