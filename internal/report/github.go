package report

import (
	"fmt"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/workspace"
)

var (
	commandData     = strings.NewReplacer("%", "%25")
	commandProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	commandNames    = map[finding.Level]string{finding.Error: "error", finding.Warning: "warning", finding.Note: "notice"}
)

// Annotations writes workflow commands, the worst first, since GitHub shows
// only ten of a level. Paths start from top.
func (p *Printer) Annotations(findings []*finding.Finding, top string, notes bool) {
	for _, f := range worstFirst(findings) {
		if f.Level == finding.Note && !notes {
			continue
		}
		start, end := f.At.Position(), f.At.File.Position(f.At.End)
		columns := ""
		if start.Line == end.Line {
			columns = fmt.Sprintf(",col=%d,endColumn=%d", start.Column, max(end.Column-1, start.Column))
		}
		text := message(f)
		for _, related := range f.Related {
			text += fmt.Sprintf(" (%s:%d: %s)", workspace.FromTop(top, related.At.File), related.At.Line(), related.Message)
		}
		p.raw(fmt.Sprintf("::%s file=%s,line=%d,endLine=%d%s,title=%s::%s\n", commandNames[f.Level],
			commandProperty.Replace(Harmless(workspace.FromTop(top, f.At.File))), start.Line, end.Line, columns, f.Rule, commandData.Replace(Harmless(text))))
	}
}
