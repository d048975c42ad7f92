package source

import (
	"errors"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"
)

// bareStar finds a key or a value that starts with an unquoted star.
var bareStar = regexp.MustCompile(`^[ \t]*(?:- +)?(?:(\*.*?):(?:[ \t]|$)|[\w-]+:[ \t]+(\*.*?)[ \t]*$)`)

// explain turns the library's error into a place, a cause and advice.
func (y *yamlTree) explain(err error) {
	var load *yaml.LoadError
	if !errors.As(err, &load) {
		y.fail(Malformed, y.span(0, 0), "the frontmatter is not valid YAML", "check its quotes and indentation")
		return
	}
	has := func(part string) bool { return strings.Contains(load.Message, part) }
	mark := load.Mark
	if load.ContextMark.Line > 0 && (has("expected ':'") || has("end of stream") || has("expected ',' or")) {
		mark = load.ContextMark
	}
	offset := y.offsetOf(mark.Line, mark.Column)
	if mark.Line == 0 {
		offset = min(mark.Index, len(y.text.s))
	}
	at := y.span(offset, offset)
	line := at.File.LineAt(at.Start)
	star := bareStar.FindStringSubmatchIndex(line.Source())
	switch {
	case has("depth") || has("excessive alias"):
		y.fail(OverLimit, at, tooDeep, "")
	case star != nil:
		at = Span{at.File, line.Start + max(star[2], star[4]), line.Start + max(star[3], star[5])}
		y.fail(Malformed, at, "YAML reads an unquoted * as an alias", "put it in double quotes")
		y.doc.Err.Repair = []Edit{{at, Quote(at.Source())}}
	case has("alphabetic or numeric") || has("unknown anchor"):
		y.fail(Malformed, at, "YAML reads an unquoted * or & as an alias", "put the value in double quotes")
	case strings.Contains(line.Source()[:len(line.Source())-len(strings.TrimLeft(line.Source(), " \t"))], "\t"):
		y.fail(Malformed, at, "this line is indented with a tab", "indent with spaces")
	case has("mapping values are not allowed"):
		y.fail(Malformed, at, "a colon stands inside an unquoted value, or the line is indented wrongly", "put the value in double quotes, or align the line with its neighbours")
	case has("cannot start any token"):
		y.fail(Malformed, at, "a YAML value cannot start with this character", "put the value in double quotes")
	case has("end of stream"):
		y.fail(Malformed, at, "this quote is never closed", "close it")
	case has("escape"):
		y.fail(Malformed, at, "this is not an escape that YAML knows", `write \\ for a backslash, or use single quotes`)
	case has("expected ':'"):
		y.fail(Malformed, at, "this line is not a key and a value", "write key: value, or indent the line if it continues the one above")
	default:
		y.fail(Malformed, at, "the YAML breaks here", "check the indentation, and put the whole value in quotes if it has quotes or brackets in it")
	}
}
