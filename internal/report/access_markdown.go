package report

import (
	"cmp"
	"strconv"
	"strings"

	"ocvet/internal/access"
)

// AuditMarkdown writes an audit as a page.
func (p *Printer) AuditMarkdown(a *access.Overview) {
	p.line("## What each agent can do\n\n%s. %s.", code(a.Setup.String()), a.Host.String())
	for _, warning := range a.Warnings {
		p.line("\n**Warning:** %s", code(warning))
	}
	p.line("\n### With no prompt, and by what\n")
	p.markdownTable(powerRows(a), func(cell string) bool { return cell == noRoute })
	p.line("\n### What the rules say in general\n")
	p.markdownTable(effectRows(a), func(string) bool { return true })
	p.line("\n%s", cellLegend)
	p.openingsMarkdown(a.Openings)
	p.unjudgedMarkdown(a)
	p.delegationDiagram(a.Agents)
	p.inventoryMarkdown(a.Inventory())
	p.ruleList("Saved approvals", a.SavedApprovals)
	for _, group := range a.Groups {
		p.ruleList("Rules for "+cmp.Or(codes(group.Agents), "all agents"), group.Rules)
	}
	p.line("\nA later rule wins. %s", noSandbox)
}

// markdownTable writes a header and rows. A cell is set as code unless it is in
// ocvet's own words, which the first of a row never is.
func (p *Printer) markdownTable(rows [][]string, isOwnWords func(cell string) bool) {
	p.line("| %s |", strings.Join(rows[0], " | "))
	p.line("|" + strings.Repeat("---|", len(rows[0])))
	for _, row := range rows[1:] {
		for i, cell := range row {
			if i == 0 || !isOwnWords(cell) {
				row[i] = tableCode(cell)
			}
		}
		p.line("| %s |", strings.Join(row, " | "))
	}
}

// tableCode is code for a cell, where a bar ends the cell even inside a code span.
// So does one whose escape follows a backslash of the text's own.
func tableCode(text string) string {
	return strings.NewReplacer(`\|`, `\ \|`, "|", `\|`).Replace(code(text))
}

func (p *Printer) openingsMarkdown(openings []*access.Opening) {
	p.line("\n### Routes around restrictions\n")
	if len(openings) == 0 {
		p.line("There is no known route.")
	}
	for _, opening := range openings[:min(len(openings), mostListed)] {
		opener, _ := opening.Opener()
		if opening.Rule != nil {
			opener = "let through by " + ruleMarkdown(opening.Rule)
		}
		p.line("- **%s**: %s", string(opening.Kind), code(opening.String()))
		p.line("  - gets around %s%s", code(opening.Restriction.String()), otherRestrictions(opening))
		p.line("  - for %s; %s", codes(opening.Agents), opener)
	}
	p.moreMarkdown(len(openings) - mostListed)
}

// moreMarkdown counts what a list leaves out, if anything.
func (p *Printer) moreMarkdown(count int) {
	if count > 0 {
		p.line("\n… and %s more, which `--format json` lists.", strconv.Itoa(count))
	}
}

func (p *Printer) unjudgedMarkdown(a *access.Overview) {
	patterns := a.UnjudgedCommands
	servers := a.UnjudgedServers
	if len(patterns)+len(servers) == 0 {
		return
	}
	p.line("\n### Not judged\n\nThese are allowed, and ocvet does not know what they can do.\n")
	if len(patterns) > 0 {
		p.line("- The commands %s", codes(patterns))
	}
	if len(servers) > 0 {
		p.line("- The MCP tools of %s", codes(servers))
	}
}

func (p *Printer) inventoryMarkdown(entries []access.InventoryEntry) {
	if len(entries) == 0 {
		return
	}
	p.line("\n### What OpenCode runs or sends code to, whatever the rules say\n")
	shown, scripts := withoutManyScripts(entries)
	rows := [][]string{{"kind", "name", "value", "remark", "place"}}
	for _, entry := range shown {
		rows = append(rows, inventoryRow(entry))
	}
	p.markdownTable(rows, func(cell string) bool { return cell == "" })
	p.moreMarkdown(scripts)
}

func (p *Printer) ruleList(title string, rules []*access.Rule) {
	if len(rules) > 0 {
		p.line("\n### %s\n", title)
	}
	for _, rule := range rules {
		p.line("- %s", ruleMarkdown(rule))
	}
}

func ruleMarkdown(rule *access.Rule) string {
	if rule.File == nil {
		return code(rule.String()) + " (built in)"
	}
	return code(rule.String()) + " (" + code(rule.Place.String()) + ")"
}
