package source

import (
	"slices"
	"strings"
	"unicode"

	"ocvet/internal/lazy"
	"ocvet/internal/spelling"
)

// Mangling is a lookalike character where the syntax needs a plain one, and the edit that puts it right.
type Mangling struct {
	Edit
	spelling.Lookalike
}

// Advice says how to put it right.
func (m Mangling) Advice() string {
	switch m.New {
	case "":
		return "delete it"
	case " ":
		return "type a plain space in its place"
	case ": ":
		return "type a plain colon and a space in its place"
	default:
		return "type " + m.New + " in its place"
	}
}

// Manglings finds the lookalikes in the syntax of a document, whether or not it
// parses. Those inside strings, comments and prose are text like any other.
func (d *Document) Manglings() []Mangling {
	var found []Mangling
	text := d.WithoutComments()
	start := len(text) - len(strings.TrimPrefix(text, BOM))
	for line := range strings.Lines(text[start:]) {
		if _, mangled := spelling.FirstLookalike(line); mangled {
			found = append(found, d.manglingsIn(line, start)...)
		}
		start += len(line)
	}
	return found
}

func (d *Document) manglingsIn(line string, start int) []Mangling {
	isSyntax := jsonSyntax(line)
	if d.markdown {
		isSyntax = yamlSyntax(line)
	}
	var found []Mangling
	for i, r := range line {
		lookalike, ok := spelling.LookalikeOf(r)
		if ok && !unicode.IsLetter(r) && isSyntax(i, lookalike) {
			at := Span{File: d.File, Start: start + i, End: start + i + len(string(r))}
			found = append(found, Mangling{Edit: Edit{Span: at, New: d.plainFor(lookalike, at)}, Lookalike: lookalike})
		}
	}
	return found
}

// plainFor returns what to write for a lookalike. A full-width colon is typed with no space after it, which YAML needs.
func (d *Document) plainFor(lookalike spelling.Lookalike, at Span) string {
	after := d.File.Text[at.End:]
	if d.markdown && lookalike.Plain == ":" && after == strings.TrimLeft(after, blank) {
		return ": "
	}
	return lookalike.Plain
}

// syntaxTest reports whether a lookalike at an offset of a line stands for a piece of syntax.
type syntaxTest func(offset int, lookalike spelling.Lookalike) bool

// jsonSyntax holds outside strings, and for the curly quotes that open or close one.
func jsonSyntax(line string) syntaxTest {
	// A line with an odd number of straight quotes has a string that a curly one closes.
	unpaired := (strings.Count(line, `"`)-strings.Count(line, `\"`))%2 == 1
	inText := make([]bool, len(line))
	var opener rune
	for i, r := range line {
		curly := r != '"' && spelling.Plain(string(r)) == `"`
		closes := r == '"' && (i == 0 || line[i-1] != '\\') || curly && (opener != '"' || unpaired)
		switch {
		case opener == 0 && (r == '"' || curly):
			opener = r
		case opener != 0 && closes:
			opener = 0
		default:
			inText[i] = opener != 0
		}
	}
	return func(offset int, lookalike spelling.Lookalike) bool { return !inText[offset] && lookalike.Plain != "'" }
}

// yamlEntry matches a line's indent, its list marker, and its key with the colon and the blank after it.
var yamlEntry = lazy.Regexp(`^[\pZ\t\p{Cf}]*(?:[-‐-―−•◦▪][\pZ\t]+)?` +
	`(?:(?:"[^"]*"|'[^']*'|[“”‘’][^“”‘’]*[“”‘’]|[\w*.\p{Cf}-]+)(?::(?:[\pZ\t\r\n]|$)|：))?`)

// yamlSyntax holds up to a line's value, but inside a quoted key.
func yamlSyntax(line string) syntaxTest {
	head := yamlEntry().FindString(line)
	opening := strings.IndexAny(head, `"'“”‘’`)
	closing := strings.LastIndexAny(head, `"'“”‘’`)
	return func(offset int, _ spelling.Lookalike) bool {
		return offset < len(head) && (offset <= opening || offset >= closing)
	}
}

// blameMangling names a lookalike as the cause of a syntax error, if the text
// parses without lookalikes or one stands at the fault. parse reads a text afresh.
func (d *Document) blameMangling(parse func(*File) *Document) {
	if d.Err == nil || d.Err.Kind != Malformed || d.File.Template {
		return
	}
	manglings := d.Manglings()
	if len(manglings) == 0 {
		return
	}
	repair := Straighten(manglings)
	text, _ := Apply(d.File.Text, repair) // each edit is of another character
	culprit := manglings[0]
	if parse(&File{Text: text}).Err != nil {
		at := slices.IndexFunc(manglings, func(m Mangling) bool { return m.Line() == d.Err.At.Line() })
		if at < 0 {
			return
		}
		culprit = manglings[at]
		repair = nil
	}
	d.Err = malformed(culprit.Span, culprit.String()+" stands here", culprit.Advice())
	d.Err.Repair = repair
}

// Straighten returns the edits that put all the manglings right.
func Straighten(manglings []Mangling) []Edit {
	edits := make([]Edit, len(manglings))
	for i, m := range manglings {
		edits[i] = m.Edit
	}
	return edits
}
