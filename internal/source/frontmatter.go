package source

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const fence = "---"

// FrontmatterEnd returns how much of a Markdown text a Reader needs. It
// reports false if the text stops before the frontmatter does.
func FrontmatterEnd(text string) (int, bool) {
	rest := strings.TrimLeft(text, blank+BOM)
	start := len(text) - len(rest)
	if !strings.HasPrefix(rest, fence) {
		lineEnd := strings.IndexByte(rest, '\n')
		if lineEnd < 0 {
			return len(text), len(rest) > len(fence)
		}
		return start + lineEnd, true
	}
	end := strings.Index(rest, "\n"+fence)
	if end < 0 {
		return len(text), false
	}
	return start + end + len("\n"+fence), true
}

// Reader is a way to read the YAML at the top of a Markdown file.
type Reader struct {
	// KeepsBOM is set for V1, which leaves a BOM in the text. The frontmatter is
	// still read, but a fault in it is never repaired.
	KeepsBOM bool
}

// Frontmatter reads a file's frontmatter as OpenCode does.
func (r Reader) Frontmatter(f *File) *Document {
	if isUTF16(f.Text) {
		return &Document{File: f, Hidden: f.Start()}
	}
	return parseWith(f, Substitutions{}, r.read)
}

// IsUTF16 reports whether the file is saved as UTF-16, which OpenCode cannot read.
func (f *File) IsUTF16() bool { return isUTF16(f.Text) }

var yamlKeyLine = regexp.MustCompile(`^---[ \t]*\r?\n\s*[\w-]+:`)

func (r Reader) read(p *parser, t *text) {
	p.text = t
	p.doubts.settle()
	rest := t.s
	if !r.KeepsBOM {
		rest = strings.TrimPrefix(rest, BOM)
	}
	rest, pastBOM := strings.CutPrefix(rest, BOM)
	start := len(t.s) - len(rest)
	end, _ := FrontmatterEnd(t.s)
	limit := p.span(0, end).End
	p.doc.Actions = slices.DeleteFunc(p.doc.Actions, func(action Span) bool { return action.Start >= limit && strings.HasPrefix(rest, fence) })
	if !strings.HasPrefix(rest, fence) || strings.HasPrefix(rest, fence+"-") {
		if late := strings.TrimLeft(rest, blank); yamlKeyLine.MatchString(late) {
			p.doc.Hidden = p.span(len(t.s)-len(late), len(t.s)-len(late)+len(fence))
		}
		if len(p.doc.Actions) > 0 && strings.Trim(p.doc.File.Text[:p.doc.Actions[0].Start], blank+BOM) == "" {
			p.fail(Unknowable, p.doc.Actions[0], "its frontmatter depends on template data", "")
		} else {
			p.doc.Actions = nil
		}
		return
	}
	opening, _, _ := strings.Cut(rest[len(fence):], "\n")
	body := start + len(fence) + len(opening)
	switch language := strings.ToLower(strings.TrimSpace(opening)); {
	case body == len(t.s):
		return
	case language == "js" || language == "javascript":
		p.fail(Unknowable, p.span(start, body), "its frontmatter is JavaScript", "")
		return
	case !slices.Contains([]string{"", "yaml", "yml", "json"}, language):
		p.fail(Malformed, p.span(start, body), "there is text after the opening ---", "put --- alone on its line")
		return
	}
	length := strings.Index(t.s[body:], "\n"+fence)
	closed := length >= 0
	if !closed {
		length = len(t.s) - body
	}
	if length > MaxFrontmatterSize {
		p.fail(OverLimit, p.span(start, body), fmt.Sprintf("its frontmatter is larger than %d KiB", MaxFrontmatterSize>>10), "")
		return
	}
	matter := &text{s: t.s[body : body+length], from: t, changes: []change{{0, 0, 0, body}}}
	p.text = matter
	p.findYAMLComments()
	p.tolerantYAML(matter)
	if p.doc.Err == nil || !p.doc.Err.Checked() {
		return
	}
	if !closed {
		p.fail(Malformed, t.span(p.doc.File, start, start+len(fence)), "the frontmatter is never closed", "add a line with --- after it")
		return
	}
	if repairs := colonRepairs(matter.s); strings.TrimSuffix(opening, "\r") == "" && !pastBOM {
		p.doc.Repaired = len(repairs) > 0 || strings.Contains(strings.TrimSuffix(matter.s[min(1, length):], "\r"), "\r\n")
		if len(repairs) > 0 {
			p.tolerantYAML(matter.rewrite(repairs))
		}
	}
}

var topLevelEntry = regexp.MustCompile(`(?m)^[a-zA-Z_]\w*([ \t]*:[ \t]*)([^\s"'].*)`)

// colonRepairs is OpenCode's second try: a top-level value with an unquoted
// colon in it becomes a block of text.
func colonRepairs(matter string) []replacement {
	var repairs []replacement
	for _, match := range topLevelEntry.FindAllStringSubmatchIndex(matter, -1) {
		if value := matter[match[4]:match[5]]; strings.Contains(value, ":") {
			lineEnd := match[4] + len(strings.TrimSuffix(value, "\r"))
			repairs = append(repairs,
				replacement{match[2], match[3], ": |-\n  "},
				replacement{match[4] + len(strings.TrimRight(value, blank)), lineEnd, ""})
		}
	}
	return repairs
}

// A # starts a comment at the start of a line or after a blank, outside quotes.
var yamlComment = regexp.MustCompile(`(?m)(?:^|[ \t\[{,])(?:"(?:[^"\\\n]|\\.)*"|'[^'\n]*')|(?:^|[ \t])(#[^\r\n]*)`)

func (p *parser) findYAMLComments() {
	if !strings.Contains(p.text.s, "#") {
		return
	}
	for _, match := range yamlComment.FindAllStringSubmatchIndex(p.text.s, -1) {
		if match[2] >= 0 {
			p.doc.Comments = append(p.doc.Comments, p.span(match[2], match[3]))
		}
	}
}
