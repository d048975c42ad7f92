package report

import (
	"cmp"
	"strings"

	"ocvet/internal/access"
)

// AuditMarkdown writes an audit as a page.
func (p *Printer) AuditMarkdown(a *access.Audit) {
	p.line("## What each agent can do\n\n%s.\n", a.Host.String())
	for i, row := range auditRows(a) {
		if i > 0 {
			row[0] = strings.ReplaceAll(code(row[0]), "|", `\|`)
		}
		if p.line("| %s |", strings.Join(row, " | ")); i == 0 {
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

// DiffMarkdown writes a diff for a pull request.
func (p *Printer) DiffMarkdown(d *access.Diff) {
	groups := groupChanges(d.Changes)
	p.line("## Access changes\n\n%s", diffSummary(d, groups))
	if len(d.Undecided) > 0 {
		p.line("\n### Undecided\n")
	}
	for _, doubt := range d.Undecided[:min(len(d.Undecided), mostListed)] {
		p.line("- %s: %s", code(doubt.String()), code(doubt.Message))
	}
	heading, listed := "", 0
	for _, group := range groups {
		if group.direction() != heading {
			heading = group.direction()
			p.line("\n### %s\n", strings.ToUpper(heading[:1])+heading[1:])
		}
		p.line("- %s: %s", code(group.first.String()), code(group.first.Cause))
		for _, line := range group.lines {
			if listed++; listed > mostListed {
				p.line("- … and more, which `ocvet diff` lists.")
				return
			}
			p.line("  - %s: %s → **%s** for %s", code(strings.Join(line.what, ", ")), string(line.before), string(line.after), codes(line.agents))
		}
	}
}
