package source

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"ocvet/internal/lazy"
	"ocvet/internal/spelling"
)

const fence = "---"

// FrontmatterEnd returns how much of a Markdown text a Reader needs: its frontmatter,
// and any settings that were meant as such. It reports false if the text stops before those do.
func FrontmatterEnd(text string) (int, bool) {
	if hidden := findHiddenSettings(text); hidden != nil {
		return hidden.end, hidden.end < len(text)
	}
	rest := strings.TrimLeft(text, blank+BOM)
	start := len(text) - len(rest)
	if !strings.HasPrefix(rest, fence) {
		firstLine, _, ends := strings.Cut(rest, "\n")
		return start + len(firstLine), ends || len(rest) > len(fence)
	}
	inside, _, closed := strings.Cut(rest, "\n"+fence)
	if !closed {
		return len(text), false
	}
	return start + len(inside) + len("\n"+fence), true
}

// Reader is a way to read the YAML at the top of a Markdown file.
type Reader struct {
	// KeepsBOM is set for V1, which leaves a BOM in the text. The frontmatter is
	// still read, but a fault in it is never repaired.
	KeepsBOM bool

	streamed streamed
}

// Frontmatter reads a file's frontmatter as OpenCode does.
func (r Reader) Frontmatter(f *File) *Document {
	doc := r.parse(f)
	doc.blameMangling(r.parse)
	return doc
}

func (r Reader) parse(f *File) *Document {
	if f.IsUTF16() {
		return &Document{File: f, Hidden: f.Start(), HiddenBy: UTF16}
	}
	doc := parseWith(f, Substitutions{}, r.read)
	doc.markdown = true
	if doc.Err == nil {
		doc.noteHiddenSettings()
	}
	return doc
}

func (r Reader) read(p *parser, t *text) {
	p.text = t
	p.streamed = r.streamed
	p.doubts.settle()
	rest := t.s
	if !r.KeepsBOM {
		rest = strings.TrimPrefix(rest, BOM)
	}
	rest, pastBOM := strings.CutPrefix(rest, BOM)
	if !strings.HasPrefix(rest, fence) || strings.HasPrefix(rest, fence+"-") {
		p.withoutFrontmatter()
		return
	}
	if len(p.doc.Actions) > 0 {
		p.forgetActionsInBody()
	}
	m := p.findMatter(len(t.s) - len(rest))
	if m == nil {
		return
	}
	p.text = m.text
	p.findYAMLComments()
	p.tolerantYAML(m.text)
	if p.doc.Err == nil || !p.doc.Err.Checked() {
		return
	}
	if !m.closed {
		p.fail(malformed(m.opening, "the frontmatter is never closed", "add a line with --- after it"))
	} else if m.bareFence && !pastBOM {
		p.retryWithColonsRepaired(m.text)
	}
	if p.doc.Err != nil {
		p.blameClosingFence(m)
	}
}

// blameClosingFence looks for a line that was meant to close the frontmatter, before the fault or at it.
func (p *parser) blameClosingFence(m *matter) {
	start := 0
	for line := range strings.Lines(m.text.s) {
		written := strings.TrimRight(line, blank)
		at := m.text.span(p.doc.File, start, start+len(written))
		if m.closed && at.Start > p.doc.Err.At.Start {
			return
		}
		if !m.closed && strings.TrimLeft(written, " \t") == fence && start > 0 {
			p.fail(malformed(at, "this line does not close the frontmatter, as it is indented", "remove the indent"))
			return
		}
		if looksLikeFence(written) && start > 0 {
			p.fail(malformed(at, "this line does not close the frontmatter, as only three hyphens do", "write "+fence))
			p.doc.Err.Repair = []Edit{{Span: at, New: fence}}
			return
		}
		start += len(line)
	}
}

// withoutFrontmatter looks at a text that does not start with a fence, which a template may yet give it.
func (p *parser) withoutFrontmatter() {
	actions := p.doc.Actions
	if len(actions) > 0 && strings.Trim(p.doc.File.Text[:actions[0].Start], blank+BOM) == "" {
		p.fail(unknowable(actions[0], "its frontmatter depends on template data"))
		return
	}
	p.doc.Actions = nil
}

func (p *parser) forgetActionsInBody() {
	end, _ := FrontmatterEnd(p.text.s)
	body := p.span(0, end).End
	p.doc.Actions = slices.DeleteFunc(p.doc.Actions, func(action Span) bool { return action.Start >= body })
}

// matter is the text between the fences.
type matter struct {
	text    *text
	opening Span
	closed  bool
	// bareFence is set if nothing at all follows the opening fence on its line.
	bareFence bool
}

// findMatter returns what follows the fence at an offset, or nil if there is no YAML to parse.
func (p *parser) findMatter(start int) *matter {
	all := p.text.s
	language := languageAfterFence(all[start+len(fence):])
	first := start + len(fence) + len(language)
	firstLine := p.span(start, first)
	inside, _, closed := strings.Cut(all[first:], "\n"+fence)
	name := strings.ToLower(strings.Trim(language, blank))
	switch {
	case !strings.Contains(all[first:], "\n") && name == "":
		return nil
	case slices.Contains([]string{"", "yaml", "yml", "json"}, name):
	case strings.TrimSpace(inside) == "": // then OpenCode does not ask what language it is in
		return nil
	case name == "js" || name == "javascript":
		p.fail(unknowable(firstLine, "its frontmatter is JavaScript"))
		return nil
	default:
		p.fail(textAfterFence(p.span(start+len(fence), first)))
		return nil
	}
	if len(inside) > MaxFrontmatterSize {
		p.fail(OverLimit(firstLine, fmt.Sprintf("its frontmatter is larger than %d KiB", MaxFrontmatterSize>>10)))
		return nil
	}
	return &matter{
		text:      &text{s: inside, from: p.text, changes: []change{{oldEnd: first}}},
		opening:   p.span(start, start+len(fence)),
		closed:    closed,
		bareFence: language == "" || language == "\r",
	}
}

// languageAfterFence returns what OpenCode takes for the name of the frontmatter's
// language: the rest of the line or, if that never ends, all but its last character.
func languageAfterFence(rest string) string {
	language, _, ends := strings.Cut(rest, "\n")
	if ends {
		return language
	}
	_, last := utf8.DecodeLastRuneInString(language)
	return language[:len(language)-last]
}

func textAfterFence(after Span) *Error {
	text := strings.TrimSuffix(after.Source(), "\r")
	line := Span{File: after.File, Start: max(after.Start-len(fence), 0), End: after.End}
	lookalike, mangled := spelling.FirstLookalike(text)
	by, hasSettings := settingsOnFirstLine(text)
	switch {
	case hasSettings:
		err := obstacles[by].at(Span{File: line.File, Start: line.Start, End: after.Start})
		err.Repair = unhide(after.File)
		return err
	case mangled && strings.Trim(spelling.Plain(text), " \t-") == "":
		err := malformed(line, lookalike.String()+" stands after the opening ---", "delete it")
		err.Repair = []Edit{Delete(after.File, after.Start, after.Start+len(text))}
		return err
	default:
		return malformed(line, "there is text after the opening ---", "put --- alone on its line")
	}
}

// retryWithColonsRepaired is OpenCode's second try. It also makes the line ends plain.
func (p *parser) retryWithColonsRepaired(t *text) {
	repairs := colonRepairs(t.s)
	lines := strings.TrimSuffix(strings.TrimPrefix(t.s, "\n"), "\r")
	p.doc.Repaired = len(repairs) > 0 || strings.Contains(lines, "\r\n")
	if len(repairs) > 0 {
		p.tolerantYAML(t.rewrite(repairs))
	}
}

var topLevelEntry = lazy.Regexp(`(?m)^[a-zA-Z_]\w*([ \t]*:[ \t]*)([^\s"'].*)`)

// colonRepairs make a block of text of each top-level value with an unquoted colon in it.
func colonRepairs(yaml string) []replacement {
	var repairs []replacement
	for _, match := range topLevelEntry().FindAllStringSubmatchIndex(yaml, -1) {
		start := match[4]
		value := yaml[start:match[5]]
		if !strings.Contains(value, ":") {
			continue
		}
		colon := replacement{start: match[2], end: start, with: ": |-\n  "}
		trailingBlanks := replacement{
			start: start + len(strings.TrimRight(value, blank)),
			end:   start + len(strings.TrimSuffix(value, "\r")),
		}
		repairs = append(repairs, colon, trailingBlanks)
	}
	return repairs
}

// A # starts a comment at the start of a line or after a blank, outside quotes.
var yamlComment = lazy.Regexp(`(?m)(?:^|[ \t\[{,])(?:"(?:[^"\\\n]|\\.)*"|'[^'\n]*')|(?:^|[ \t])(#[^\r\n]*)`)

func (p *parser) findYAMLComments() {
	if !strings.Contains(p.text.s, "#") {
		return
	}
	for _, match := range yamlComment().FindAllStringSubmatchIndex(p.text.s, -1) {
		if match[2] >= 0 {
			p.doc.Comments = append(p.doc.Comments, p.span(match[2], match[3]))
		}
	}
}
