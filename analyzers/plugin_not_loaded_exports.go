package analyzers

import (
	"regexp"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/lazy"
)

// This file is the part of plugin-not-loaded that reads what a module exports. It reads text, since ocvet runs nothing.

// defaultExport is what a module exports as its default. If the text does not show that, it is neither
// a function nor an object.
type defaultExport struct {
	start, end             int
	isFunction, isCommonJS bool
	// members is an object's text without comments, strings and all that is in brackets.
	members string
}

const (
	functionStart = `(?:async\b|function\b|\((?:\s*[{)]|\s*[\w$]+\s*[:,]|[\w$]+\)\s*=>)|[\w$]+\s*=>)`
	// typeAnnotation may have arrows in it, but no other equals sign.
	typeAnnotation = `(?::(?:[^=]|=>)*?)?`
)

var (
	exportsDefault = lazy.Regexp(`(?m)^\x{feff}?(export default\b|module\.exports\b)(?: *=)?\s*` +
		`|\bexport *\{[^{}]*?([\w$]+) as default\b[^{}]*\}`)
	exportsFunction = lazy.Regexp(`(?m)^\x{feff}?export (?:(?:async )?function\b` +
		`|(?:const|let|var) [\w$]+ *(?:: *Plugin\b|` + typeAnnotation + `=\s*` + functionStart + `))` +
		`|^exports\.[\w$]+ *= *` + functionStart)
	exportsPluginFunction = lazy.Regexp(`(?m)^\x{feff}?export (?:default (?:async|function)\b|async function\b` +
		`|const \w+ *(?::[^=]*)?= *async\b|const \w+ *: *Plugin\b)`)
	exportsList      = lazy.Regexp(`(?m)^export *\{`)
	passesDefaultOn  = lazy.Regexp(`\bdefault\s*[,}]|\bexports\.default\b`)
	startsAsFunction = lazy.Regexp(`^\(?` + functionStart)
	startsAsName     = lazy.Regexp(`^([\w$]+) *(?:[;\r\n]|//|satisfies |as |$)`)
	// startsAsObject takes in the helper that V2 has for declaring one.
	startsAsObject = lazy.Regexp(`^(?:(?:Plugin\.)?define\(\s*)?\{`)
	commentOrText  = lazy.Regexp(`(?s)\\.|//[^\n]*|/\*.*?\*/|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|` +
		"`(?:[^`\\\\]|\\\\.)*`")
)

// defaultExportOf returns nil for a module that has none.
func defaultExportOf(text string) *defaultExport {
	at := exportsDefault().FindStringSubmatchIndex(text)
	if at == nil {
		if passesDefaultOn().MatchString(text) {
			return &defaultExport{}
		}
		return nil
	}
	export := &defaultExport{start: at[0], end: at[1], isCommonJS: strings.Contains(text[at[0]:at[1]], "module.exports")}
	value := text[at[1]:]
	if at[4] >= 0 {
		value = text[at[4]:at[5]]
	} else {
		export.end = at[3]
	}
	if name := startsAsName().FindStringSubmatch(value); name != nil {
		value = declaredAs(name[1], text)
	}
	export.isFunction = startsAsFunction().MatchString(value)
	if opening := startsAsObject().FindString(value); opening != "" {
		export.members = membersOf(value[len(opening):])
	}
	return export
}

// declaredAs returns the text from the start of a name's value, or "" if the module does not declare it.
func declaredAs(name, text string) string {
	name = regexp.QuoteMeta(name)
	declaration := regexp.MustCompile(`(?m)^\x{feff}?(?:export )?(?:((?:async )?function ` + name + ` *[(<])` +
		`|(?:const|let|var) ` + name + ` *` + typeAnnotation + `=\s*([^\s>]))`)
	at := declaration.FindStringSubmatchIndex(text)
	if at == nil {
		return ""
	}
	return text[max(at[2], at[4]):]
}

// membersOf reads from just inside an object's brace. It returns "" if the members cannot all be seen.
func membersOf(text string) string {
	text = commentOrText().ReplaceAllStringFunc(text, func(found string) string {
		if word := strings.Trim(found, `"'`); tellingMember().MatchString(word) {
			return word // it may be a key
		}
		return " "
	})
	members := []byte{','}
	depth := 0
	for i := range len(text) {
		if depth == 0 {
			members = append(members, text[i])
		}
		switch text[i] {
		case '{', '(', '[':
			depth++
		case '}', ')', ']':
			depth--
		}
		if depth < 0 {
			// A bracket in a regular expression can upset the count, which then ends in an odd place.
			endsAsUsual := text[i] == '}' && (!strings.Contains(text[:i], "\n") || text[i-1] == '\n')
			if !endsAsUsual || strings.Contains(string(members), "...") {
				return ""
			}
			return string(members)
		}
	}
	return ""
}

var (
	memberOfV1 = lazy.Regexp(`,\s*(?:async\s+)?server\s*[:(,}]`)
	memberID   = lazy.Regexp(`,\s*id\s*[:,}]`)
	memberHook = lazy.Regexp(`,\s*(?:async\s+)?tool\.execute\.`)
	// tellingMember matches the keys that these look for, which may stand in quotes.
	tellingMember = lazy.Regexp(`^(?:server|setup|effect|id|tool\.execute\.\w+)$`)
	memberOfV2    = lazy.Regexp(`,\s*(?:async\s+)?(?:setup|effect)\s*[:(,}]`)
)

func (e *defaultExport) hasServer() bool { return memberOfV1().MatchString(e.members) }
func (e *defaultExport) hasSetup() bool  { return memberOfV2().MatchString(e.members) }
func (e *defaultExport) hasID() bool     { return memberID().MatchString(e.members) }
func (e *defaultExport) hasHook() bool   { return memberHook().MatchString(e.members) }

var (
	exportsConstant = lazy.Regexp(`(?m)^export const [\w$]+ *` + typeAnnotation + `=\s*` +
		"(?:[\"'`\\d[{]|/[^/*]|new (?:Set|Map|RegExp)\\b|true\\b|false\\b)")
	exportsAsCommonJS = lazy.Regexp(`(?m)^(?:module\.)?exports(?:\.[\w$]+)? *=`)
)

// faultOfExports returns where a V1 plugin exports something that is no function, or nil. V1 then loads none of it,
// unless the default export is an object with a server.
func faultOfExports(text string) ([]int, finding.Finding) {
	// The quick tests come first, as a plugin may be long.
	isCommonJS := strings.Contains(text, "exports") && !strings.Contains(text, "\nexport ")
	mayExportConstant := strings.Contains(text, "export const") && exportsConstant().MatchString(text)
	if !isCommonJS && !mayExportConstant || formOfV1Alone(text) == nil ||
		strings.Contains(text, "server") && defaultExportOf(text) != nil {
		return nil, finding.Finding{}
	}
	if at := exportsAsCommonJS().FindStringIndex(text); at != nil && isCommonJS {
		return at, finding.Finding{
			Message: "OpenCode V1 does not load a plugin function that is exported in CommonJS",
			Advice:  `write it as "export const NAME = async () => HOOKS"`,
			Habit:   "CommonJS",
		}
	}
	if at := exportsConstant().FindStringIndex(withoutTexts(text)); at != nil {
		return at, finding.Finding{
			Message: "OpenCode V1 loads none of this plugin, since this export is no function",
			Advice:  `remove "export" here, or move the value to a file outside the plugins folder`,
			Habit:   "constant export",
		}
	}
	return nil, finding.Finding{}
}

// withoutTexts blanks all but the start of each comment and text, which may hold code as an example.
func withoutTexts(text string) string {
	return commentOrText().ReplaceAllStringFunc(text, func(found string) string {
		return found[:1] + strings.Repeat(" ", len(found)-1)
	})
}
