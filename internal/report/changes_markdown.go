package report

import (
	"strings"

	"ocvet/internal/access"
)

// DiffMarkdown writes a diff for a pull request.
func (p *Printer) DiffMarkdown(d *access.Diff) {
	groups := access.GroupChanges(d.Changes)
	p.line("## Access changes\n\n%s", diffSummary(d, groups))
	if len(d.Undecided) > 0 {
		p.line("\n### Undecided\n")
	}
	for _, doubt := range d.Undecided[:min(len(d.Undecided), mostListed)] {
		p.line("- %s: %s", code(doubt.Place.String()), code(doubt.Message))
		p.assumptionMarkdown(doubt.Assumes)
	}
	heading := ""
	listed := 0
	for _, group := range groups {
		if group.Direction() != heading {
			heading = group.Direction()
			p.line("\n### %s\n", strings.ToUpper(heading[:1])+heading[1:])
		}
		p.line("- %s: %s", code(group.Place.String()), code(group.Cause))
		p.assumptionMarkdown(group.Assumes)
		for _, line := range group.Lines {
			listed++
			if listed > mostListed {
				p.line("- … and more, which `ocvet diff` lists.")
				return
			}
			subjects := code(strings.Join(line.Subjects, ", "))
			p.line("  - %s: %s → **%s** for %s", subjects, string(line.Before), string(line.After), codes(line.Agents))
		}
	}
}

func (p *Printer) assumptionMarkdown(text string) {
	if text != "" {
		p.line("  - Note: %s", code(text))
	}
}
