package report

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"ocvet/internal/check"
	"ocvet/internal/finding"
	"ocvet/internal/secrets"
	"ocvet/internal/source"
)

var levelStyles = map[finding.Level]string{finding.Error: red, finding.Warning: yellow, finding.Note: cyan}

// Text writes findings as a compiler would. Without notes, those are only counted.
func (p *Printer) Text(r *check.Result, notes, failed bool) {
	for _, f := range r.Findings {
		if notes || f.Level > finding.Note {
			p.finding(f, r)
		}
	}
	p.Fixed(r, "fixed")
	p.Summary(r, notes)
	if failed {
		p.waysOn(r)
	}
}

func position(at source.Span, r *check.Result) string {
	start := at.Position()
	return r.Shown(at.File.Path) + ":" + strconv.Itoa(start.Line) + ":" + strconv.Itoa(start.Column)
}

// message is a finding's text, which can quote a key or a path, with no secret in it.
func message(f *finding.Finding) string { return secrets.Mask(f.Text()) }

func (p *Printer) finding(f *finding.Finding, r *check.Result) {
	style := bold + levelStyles[f.Level]
	p.line(bold+"%s:"+plain+" "+style+"%s:"+plain+" %s "+faint+"[%s]"+plain, position(f.At, r), f.Level.String(), secrets.Mask(f.Message), f.Rule)
	p.excerpt(f.At, style, "^")
	for _, related := range f.Related {
		p.line("  %s: %s", position(related.At, r), related.Message)
		p.excerpt(related.At, cyan, "-")
	}
	if f.Advice != "" {
		p.line("  "+bold+"help:"+plain+" %s", secrets.Mask(f.Advice))
	}
	if f.Fix != nil && f.Fix.Title == f.Advice {
		p.line("  "+bold+"fix:"+plain+" %s does this", fixFlag(f.Fix))
	} else if f.Fix != nil {
		p.line("  "+bold+"fix:"+plain+" %s (%s)", secrets.Mask(f.Fix.Title), fixFlag(f.Fix))
	}
	p.line("")
}

func fixFlag(fix *finding.Fix) string {
	if fix.Safe {
		return "--fix"
	}
	return "--unsafe-fixes"
}

// The bytes of a long line that are shown before a span, and from its start.
const (
	shownBefore = 60
	shownAfter  = 110
)

// excerpt writes the first line of a span, with marks under the span.
func (p *Printer) excerpt(at source.Span, style, mark string) {
	file, line := at.File, at.File.LineAt(at.Start)
	if line.Start == line.End || file.IsUTF16() {
		return
	}
	start := min(max(at.Start, line.Start), line.End)
	from, to := line.Start, line.End
	if to-from > shownBefore+shownAfter {
		from, to = max(from, start-shownBefore), min(to, start+shownAfter)
	}
	for from < start && !utf8.RuneStart(file.Text[from]) {
		from++
	}
	for to > start && to < line.End && !utf8.RuneStart(file.Text[to]) {
		to--
	}
	end := min(max(at.End, start), to)
	part := func(start, end int) string {
		return strings.ReplaceAll(p.quoter.Quote(source.Span{File: file, Start: start, End: end}), "\t", "    ")
	}
	before, within, after := part(from, start), part(start, end), part(end, to)
	if from > line.Start {
		before = "…" + before
	}
	if to < line.End {
		after += "…"
	}
	number := fmt.Sprintf("%5d", at.Line())
	p.line(faint+"%s |"+plain+" %s", number, before+within+after)
	p.line(faint+"%s |"+plain+" %s"+style+"%s"+plain, strings.Repeat(" ", len(number)),
		strings.Repeat(" ", columns(Harmless(before))), strings.Repeat(mark, max(columns(Harmless(within)), 1)))
}

// Fixed lists the fixes, and what they change for agents.
func (p *Printer) Fixed(r *check.Result, verb string) {
	for _, f := range r.Fixed {
		p.line(green+"%s"+plain+" %s: %s "+faint+"[%s]"+plain, verb, position(f.At, r), secrets.Mask(f.Fix.Title), f.Rule)
	}
	p.changeLines(r.Access)
	for _, backup := range r.Backups {
		p.line("backup: %s", backup)
	}
	if len(r.Fixed) > 0 {
		p.line("")
	}
}
