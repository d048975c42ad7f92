package report

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"ocvet/internal/source"
)

// The bytes of a long line that are shown before a span, and from its start.
const (
	shownBefore = 60
	shownAfter  = 110
)

// excerpt writes the first line of a span, with marks under the span.
func (p *Printer) excerpt(at source.Span, style, mark string) {
	line := at.File.LineAt(at.Start)
	if line.Start == line.End || at.File.IsUTF16() {
		return
	}
	start := min(max(at.Start, line.Start), line.End)
	shown := shownPart(line, start)
	end := min(max(at.End, start), shown.End)
	before := p.quote(at.File, shown.Start, start)
	within := p.quote(at.File, start, end)
	after := p.quote(at.File, end, shown.End)
	if shown.Start > line.Start {
		before = "…" + before
	}
	if shown.End < line.End {
		after += "…"
	}
	number := fmt.Sprintf("%5d", at.Line())
	indent := strings.Repeat(" ", columns(Harmless(before)))
	marks := strings.Repeat(mark, max(columns(Harmless(within)), 1))
	p.line(faint+"%s |"+plain+" %s", number, before+within+after)
	p.line(faint+"%s |"+plain+" %s"+style+"%s"+plain, strings.Repeat(" ", len(number)), indent, marks)
}

// shownPart cuts a long line down to the whole characters around an offset.
func shownPart(line source.Span, offset int) source.Span {
	if line.End-line.Start <= shownBefore+shownAfter {
		return line
	}
	text := line.File.Text
	start := max(line.Start, offset-shownBefore)
	for start < offset && !utf8.RuneStart(text[start]) {
		start++
	}
	end := min(line.End, offset+shownAfter)
	for end > offset && end < line.End && !utf8.RuneStart(text[end]) {
		end--
	}
	return source.Span{File: line.File, Start: start, End: end}
}

// quote returns part of a file with its secrets and private values masked, and its tabs as spaces.
func (p *Printer) quote(file *source.File, start, end int) string {
	return strings.ReplaceAll(p.private.Quote(source.Span{File: file, Start: start, End: end}), "\t", "    ")
}
