package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ocvet/internal/access"
	"ocvet/internal/policy"
)

// Explanation writes the decision for one request.
func (p *Printer) Explanation(e *access.Explanation) {
	p.warnings(e.Warnings)
	if e.Rewritten() {
		p.line("OpenCode would ask:\n")
		for _, request := range e.HostRequests {
			p.answer(request, e.Agent)
		}
		p.line("So it "+bold+effectStyle(string(e.HostEffect))+"%s"+plain+". Taken as it was typed:\n", e.HostEffect.Outcome())
	}
	p.answer(e.Answer, e.Agent)
	p.line(faint+"%s."+plain, e.Host.String())
}

func (p *Printer) answer(a access.Answer, agent string) {
	p.line(bold+effectStyle(string(a.Effect))+"%s"+plain+": %s for agent %s", string(a.Effect), policy.Request{Action: a.Action, Resource: a.Resource}.String(), agent)
	rows := [][]string{{"no rule matches"}}
	if a.Rule != nil {
		rows = [][]string{{"decided by", a.Rule.String(), a.Rule.Place.String()}}
	}
	for _, r := range a.Unknown {
		rows = append(rows, []string{"may depend on", r.String(), r.Place.String()})
	}
	for _, r := range slices.Backward(a.Overridden) {
		rows = append(rows, []string{"overrides", r.String(), r.Place.String()})
	}
	p.table("  ", rows)
	p.line("")
}

const auditLegend = "+N counts the rules that make exceptions. A later rule wins. Shell rules match text, and are no sandbox."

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
			if row = append(row, cmp.Or(string(cell.Effect), "?")); cell.Exceptions > 0 {
				row[len(row)-1] += fmt.Sprintf(" +%d", cell.Exceptions)
			}
		}
		if agent.Cells != nil {
			rows = append(rows, row)
		}
	}
	return rows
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
	p.line("\n"+faint+"%s\n%s."+plain, auditLegend, a.Host.String())
}
