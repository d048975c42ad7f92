package report

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"ocvet/internal/access"
	"ocvet/internal/inventory"
	"ocvet/internal/prove/routes"
	"ocvet/internal/words"
)

const (
	cellLegend = "+N counts the rules that make exceptions. ! marks a restriction that a known route gets around."
	noRoute    = "no known route"
)

// Audit writes the answers at a glance first, and the rules behind them last.
func (p *Printer) Audit(a *access.Overview) {
	p.warnings(a.Warnings)
	p.line(bold + "What each agent can do with no prompt, and by what" + plain)
	p.table("  ", powerRows(a))
	p.heading("What the rules say in general")
	p.table("  ", effectRows(a))
	p.line("  "+faint+"%s"+plain, cellLegend)
	p.openings(a.Openings)
	p.unjudged(a)
	p.inventory(a.Inventory())
	p.ruleTable("Saved approvals, which answer an ask for every agent", a.SavedApprovals)
	for _, group := range a.Groups {
		p.ruleTable("Rules for "+cmp.Or(strings.Join(group.Agents, ", "), "all agents"), group.Rules)
	}
	p.line("\n"+faint+"A later rule wins. %s"+plain, noSandbox)
	p.origin(a.Setup, a.Host)
}

func (p *Printer) heading(text string) { p.line("\n"+bold+"%s"+plain, text) }

func agentLabel(agent access.AgentRow) string {
	if agent.Hidden {
		return agent.ID + " (hidden)"
	}
	return agent.ID
}

func powerRows(a *access.Overview) [][]string {
	header := []string{"agent"}
	for _, power := range routes.Powers {
		header = append(header, power.Phrase())
	}
	rows := [][]string{header}
	for _, agent := range a.Agents {
		row := []string{agentLabel(agent)}
		for _, power := range routes.Powers {
			row = append(row, cmp.Or(agent.Means(power), noRoute))
		}
		rows = append(rows, row)
	}
	return rows
}

func effectRows(a *access.Overview) [][]string {
	header := []string{"agent"}
	for _, column := range a.Columns {
		header = append(header, column.Verb)
	}
	rows := [][]string{header}
	for _, agent := range a.Agents {
		row := []string{agentLabel(agent)}
		for _, cell := range agent.Cells {
			row = append(row, cellText(cell))
		}
		rows = append(rows, row)
	}
	return rows
}

func cellText(cell access.Cell) string {
	text := cmp.Or(string(cell.Effect), "?")
	if cell.Exceptions > 0 {
		text += fmt.Sprintf(" +%d", cell.Exceptions)
	}
	if cell.Bypassed {
		text += " !"
	}
	return text
}

// mostOpenings is how many rules that open routes text shows.
const mostOpenings = 12

func (p *Printer) openings(openings []*access.Opening) {
	p.heading("Routes around restrictions")
	if len(openings) == 0 {
		p.line("  There is no known route.")
	}
	for _, opening := range openings[:min(len(openings), mostOpenings)] {
		rule, place := opening.Opener()
		p.line("  %s: %s", string(opening.Kind), opening.String())
		p.line("    gets around %s%s", opening.Restriction.String(), otherRestrictions(opening))
		p.line("    for %s", words.List(opening.Agents))
		p.table("    ", [][]string{{rule, place}})
	}
	p.more(len(openings) - mostOpenings)
}

func otherRestrictions(opening *access.Opening) string {
	if opening.Others() == 0 {
		return ""
	}
	return " and " + words.Count(opening.Others(), "other restriction")
}

func (p *Printer) unjudged(a *access.Overview) {
	patterns := a.UnjudgedCommands
	servers := a.UnjudgedServers
	if len(patterns)+len(servers) == 0 {
		return
	}
	p.heading("Not judged: allowed, and ocvet does not know what they can do")
	if len(patterns) > 0 {
		p.line("  the commands %s", words.Quoted(patterns))
	}
	if len(servers) > 0 {
		p.line("  the MCP tools of %s", words.Quoted(servers))
	}
}

func (p *Printer) inventory(entries []access.InventoryEntry) {
	if len(entries) == 0 {
		return
	}
	p.heading("What OpenCode runs or sends code to, whatever the rules say")
	shown, scripts := withoutManyScripts(entries)
	var rows [][]string
	for _, entry := range shown {
		rows = append(rows, inventoryRow(entry))
	}
	p.table("  ", rows)
	p.more(scripts)
}

func inventoryRow(entry access.InventoryEntry) []string {
	place := entry.Place
	return []string{string(entry.Kind), entry.Name, entry.Value, entry.Remark(), place.String()}
}

// mostScripts is how many of the skills' scripts an audit shows. Some skills carry hundreds.
const mostScripts = 10

// withoutManyScripts returns the entries to show, and how many it leaves out.
func withoutManyScripts(entries []access.InventoryEntry) (shown []access.InventoryEntry, leftOut int) {
	scripts := 0
	for _, entry := range entries {
		if entry.Kind == inventory.SkillScript {
			scripts++
		}
		if entry.Kind != inventory.SkillScript || scripts <= mostScripts {
			shown = append(shown, entry)
		}
	}
	return shown, len(entries) - len(shown)
}

func (p *Printer) ruleTable(title string, rules []*access.Rule) {
	if len(rules) == 0 {
		return
	}
	p.heading(title)
	rows := make([][]string, len(rules))
	for i, r := range rules {
		rows[i] = []string{r.Effect, r.Action, strconv.Quote(r.Resource), r.Place.String()}
	}
	p.table("  ", rows)
}
