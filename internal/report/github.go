package report

import (
	"fmt"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/secrets"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// Annotations writes workflow commands, the worst first, since GitHub shows
// only ten of a level. Paths start from top.
func (p *Printer) Annotations(findings []*finding.Finding, top string, notes bool) {
	escapeProperty := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	for _, f := range worstFirst(shownOf(findings, notes)) {
		file := escapeProperty.Replace(Harmless(workspace.FromTop(top, f.At.File)))
		text := strings.ReplaceAll(Harmless(annotationText(f, top)), "%", "%25")
		p.raw(fmt.Sprintf("::%s file=%s,%s,title=%s::%s\n", commandName(f.Level), file, region(f.At), f.Rule, text))
	}
}

func commandName(level finding.Level) string {
	if level == finding.Note {
		return "notice"
	}
	return level.String()
}

func annotationText(f *finding.Finding, top string) string {
	text := message(f)
	for _, related := range f.Related[:min(len(f.Related), mostPlaces)] {
		text += fmt.Sprintf(" (%s: %s)", lineFromTop(top, related.At), secrets.Mask(related.Message))
	}
	return text
}

func lineFromTop(top string, at source.Span) string {
	return fmt.Sprintf("%s:%d", workspace.FromTop(top, at.File), at.Line())
}

// region returns an annotation's lines. GitHub takes columns only within one line.
func region(at source.Span) string {
	start := at.Position()
	end := at.File.Position(at.End)
	lines := fmt.Sprintf("line=%d,endLine=%d", start.Line, end.Line)
	if start.Line != end.Line {
		return lines
	}
	return fmt.Sprintf("%s,col=%d,endColumn=%d", lines, start.Column, max(end.Column-1, start.Column))
}
