package source

import (
	"errors"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v4"

	"ocvet/internal/lazy"
)

// bareStar finds a key or a value that starts with an unquoted star.
var bareStar = lazy.Regexp(`^[ \t]*(?:- +)?(?:(\*.*?):(?:[ \t]|$)|[\w-]+:[ \t]+(\*.*?)[ \t]*$)`)

// starItem is an item of a list, marked as in Markdown.
var starItem = lazy.Regexp(`^ *\* +(\{|action:|resource:|effect:)`)

// gluedBlockSign is a key with the sign of a block of text right after its colon. The lines below it then break.
var gluedBlockSign = lazy.Regexp(`(?m)^[\w-]+:[|>][+-]?[ \t]*\r?$`)

// yamlFault is the library's error. Its message is the only word on what kind it is.
type yamlFault struct{ *yaml.LoadError }

func (f yamlFault) says(part string) bool { return strings.Contains(f.Message, part) }

// explain turns the library's error into a place, a cause and advice.
func (y *yamlTree) explain(err error) *Error {
	load, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return malformed(y.span(0, 0), "the frontmatter is not valid YAML", "check its quotes and indentation")
	}
	fault := yamlFault{load}
	at := y.placeOf(fault)
	if fault.says("depth") || fault.says("excessive alias") {
		return OverLimit(at, pastLimits(MaxDepth+1, 0))
	}
	line := at.File.LineAt(at.Start)
	if glued := gluedBlockSign().FindStringIndex(at.File.Text[:line.End]); glued != nil {
		key := Span{File: at.File, Start: glued[0], End: glued[1]}
		cause := fmt.Sprintf("the YAML breaks here, as line %d has no space after its colon", key.Line())
		return malformed(at, cause, "add one before the | or >")
	}
	if above := at.File.LineAt(max(line.Start-2, 0)); isIndentedUnderEffect(above.Source(), line.Source()) {
		return malformed(at, "this line is indented under an action that has an effect already",
			`move that effect to a line "*": EFFECT under the action, and write PATTERN: EFFECT below it`)
	}
	if starItem().MatchString(line.Source()) {
		return malformed(at, "YAML starts the items of a list with -, not with *", "write - in its place")
	}
	if star := bareStar().FindStringSubmatchIndex(line.Source()); star != nil {
		at = Span{File: at.File, Start: line.Start + max(star[2], star[4]), End: line.Start + max(star[3], star[5])}
		unquoted := malformed(at, "YAML reads an unquoted * as an alias", "put it in double quotes")
		unquoted.Repair = []Edit{{Span: at, New: Quote(at.Source())}}
		return unquoted
	}
	return fault.diagnose(line.Source()).at(at)
}

func isIndentedUnderEffect(above, line string) bool {
	indentOf := func(text string) int { return len(text) - len(strings.TrimLeft(text, " ")) }
	key, value, _ := strings.Cut(strings.TrimSpace(above), ": ")
	isAction := isPlainWord(key) && key != "effect"
	return isAction && (value == "allow" || value == "ask" || value == "deny") && indentOf(line) > indentOf(above)+1
}

// placeOf points at where an unfinished part starts, and else at where the library stopped.
func (y *yamlTree) placeOf(fault yamlFault) Span {
	mark := fault.Mark
	unfinished := fault.says("expected ':'") || fault.says("end of stream") || fault.says("expected ',' or")
	if unfinished && fault.ContextMark.Line > 0 {
		mark = fault.ContextMark
	}
	offset := min(mark.Index, len(y.text.s))
	if mark.Line > 0 {
		offset = y.offsetOf(mark.Line, mark.Column)
	}
	return y.span(offset, offset)
}

func (f yamlFault) diagnose(line string) diagnosis {
	const quoteIt = "put the value in double quotes"
	indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	switch {
	case strings.Contains(line, "&quot;"):
		return escapedQuote
	case f.says("alphabetic or numeric") || f.says("unknown anchor"):
		return diagnosis{"YAML reads an unquoted * or & as an alias", quoteIt}
	case strings.Contains(indent, "\t"):
		return diagnosis{"this line is indented with a tab", "indent with spaces"}
	case f.says("mapping values are not allowed"):
		return diagnosis{
			"a colon stands inside an unquoted value, or the line is indented wrongly",
			quoteIt + ", or align the line with its neighbours",
		}
	case f.says("cannot start any token"):
		return diagnosis{"a YAML value cannot start with this character", quoteIt}
	case f.says("end of stream"):
		return diagnosis{"this quote is never closed", "close it"}
	case f.says("control characters"):
		return diagnosis{"a control character stands here, such as a terminal's colour code", "delete it"}
	case f.says("escape"):
		return diagnosis{"this is not an escape that YAML knows", `write \\ for a backslash, or use single quotes`}
	case f.says("expected ':'"):
		return diagnosis{
			"this line is not a key and a value",
			"write key: value, indent the line if it continues the one above, or end the frontmatter above it with ---",
		}
	default:
		return diagnosis{
			"the YAML breaks here",
			"check the indentation, and put the whole value in quotes if it has quotes or brackets in it",
		}
	}
}
