package report

import (
	"cmp"
	"fmt"
	"strings"

	"ocvet/analyzers"
	"ocvet/internal/access"
	"ocvet/internal/check"
	"ocvet/internal/finding"
	"ocvet/internal/words"
	"ocvet/internal/workspace"
)

// mostListed keeps a page well under the 1 MiB that a job summary may have.
const (
	mostListed  = 100
	longestCode = 1000
)

// code puts text in a code span, where Markdown and HTML, links and mentions
// are all plain text.
func code(text string) string {
	if len(text) > longestCode {
		text = strings.ToValidUTF8(text[:longestCode], "") + "…"
	}
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if text == "" || len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

func codes(texts []string) string {
	spans := make([]string, len(texts))
	for i, text := range texts {
		spans[i] = code(text)
	}
	return words.List(spans)
}

// JobSummary writes the access diff of a pull request, if there is one, then
// the errors and warnings of a result.
func (p *Printer) JobSummary(r *check.Result, changes *access.Diff, diffErr error) {
	if diffErr != nil {
		p.line("## Access changes\n\nThey are not known: %s\n", code(diffErr.Error()))
	} else if changes != nil {
		p.DiffMarkdown(changes)
		p.line("")
	}
	if r.Empty() {
		p.line("## Findings\n\nThere is nothing to check.")
		return
	}
	c := count(r)
	p.line("## Findings\n\nChecked %s: **%s**.\n", code(checked(r, c)), c.tally(true))
	for i, f := range worstFirst(r.Findings) {
		if f.Level == finding.Note && !analyzers.LeavesGap(f) {
			continue
		}
		if i >= mostListed {
			p.line("- … and more, which `ocvet check` lists.")
			break
		}
		p.line("- **%s** %s at %s: %s", f.Level.String(), f.Rule, code(fmt.Sprintf("%s:%d", workspace.FromTop(r.Top, f.At.File), f.At.Line())), code(message(f)))
	}
}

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
