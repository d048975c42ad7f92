package report

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"ocvet/internal/access"
)

const auditLegend = "+N counts the rules that make exceptions. A later rule wins. " +
	"Shell rules match text, and are no sandbox."

func auditRows(a *access.Audit) [][]string {
	rows := [][]string{{"agent"}}
	for _, column := range a.Columns {
		rows[0] = append(rows[0], column.Verb)
	}
	for _, agent := range a.Agents {
		row := []string{agent.ID}
		if agent.Hidden {
			row[0] += " (hidden)"
		}
		for _, cell := range agent.Cells {
			row = append(row, cellText(cell))
		}
		if agent.Cells != nil {
			rows = append(rows, row)
		}
	}
	return rows
}

func cellText(cell access.Cell) string {
	text := cmp.Or(string(cell.Effect), "?")
	if cell.Exceptions > 0 {
		text += fmt.Sprintf(" +%d", cell.Exceptions)
	}
	return text
}

// Audit writes the table, then the rules behind it.
func (p *Printer) Audit(a *access.Audit) {
	p.warnings(a.Warnings)
	p.table("", auditRows(a))
	for _, group := range a.Groups {
		p.line("\n"+bold+"%s"+plain, cmp.Or(strings.Join(group.Agents, ", "), "all agents"))
		rows := make([][]string, len(group.Rules))
		for i, r := range group.Rules {
			rows[i] = []string{r.Effect, r.Action, strconv.Quote(r.Resource), r.Place.String()}
		}
		p.table("  ", rows)
	}
	p.line("\n"+faint+"%s"+plain, auditLegend)
	p.origin(a.Setup, a.Host)
}
