package report

import (
	"cmp"
	"strings"

	"ocvet/internal/access"
)

// AuditMarkdown writes an audit as a page.
func (p *Printer) AuditMarkdown(a *access.Audit) {
	p.line("## What each agent can do\n\n%s. %s.\n", code(a.Setup.String()), a.Host.String())
	for i, row := range auditRows(a) {
		if i > 0 {
			row[0] = strings.ReplaceAll(code(row[0]), "|", `\|`)
		}
		p.line("| %s |", strings.Join(row, " | "))
		if i == 0 {
			p.line("|" + strings.Repeat("---|", len(row)))
		}
	}
	p.line("\n%s", auditLegend)
	for _, group := range a.Groups {
		p.line("\n### %s\n", cmp.Or(codes(group.Agents), "All agents"))
		for _, r := range group.Rules {
			p.line("- %s at %s", code(r.String()), code(r.Place.String()))
		}
	}
	for _, warning := range a.Warnings {
		p.line("\n**Warning:** %s", code(warning))
	}
}
