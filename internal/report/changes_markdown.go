package report

import (
	"strconv"
	"strings"

	"ocvet/internal/access"
)

// DiffMarkdown writes a diff for a pull request.
func (p *Printer) DiffMarkdown(d *access.Diff) {
	groups := d.Groups()
	p.line("## Access changes\n\n%s", diffSummary(d, groups, codes))
	heading := ""
	listed := 0
	for i, group := range groups {
		if listed >= mostListed {
			p.line("- … and %s more, which `ocvet diff` lists.", strconv.Itoa(len(groups)-i))
			return
		}
		if string(group.Direction) != heading {
			heading = string(group.Direction)
			p.line("\n### %s\n", strings.ToUpper(heading[:1])+heading[1:])
		}
		p.groupMarkdown(group)
		listed += max(min(len(group.Lines), mostLines), 1)
	}
}

func (p *Printer) groupMarkdown(group *access.ChangeGroup) {
	p.line("- %s: %s", code(group.Place.String()), code(group.Cause))
	for _, line := range group.Lines[:min(len(group.Lines), mostLines)] {
		subjects := code(strings.Join(line.Subjects, ", "))
		p.line("  - %s: %s → **%s** for %s", subjects, string(line.Before), string(line.After), codes(line.Agents))
	}
	if len(group.Lines) > mostLines {
		p.line("  - … and %s more", strconv.Itoa(len(group.Lines)-mostLines))
	}
	if group.Opens != "" {
		p.line("  - **Opens:** %s", code(group.Opens))
	}
	if group.Assumes != "" {
		p.line("  - Note: %s", code(group.Assumes))
	}
}
