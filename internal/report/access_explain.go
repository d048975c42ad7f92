package report

import (
	"slices"

	"ocvet/internal/access"
)

// Explanation writes the decision for one request.
func (p *Printer) Explanation(e *access.Explanation) {
	p.warnings(e.Warnings)
	if e.Rewritten() && len(e.HostRequests) > 0 {
		p.line("OpenCode would ask:\n")
		for _, request := range e.HostRequests {
			p.answer(request, e.Agent)
		}
	}
	if e.HostNote != "" {
		p.line("%s.", e.HostNote)
	}
	if e.Rewritten() {
		style := bold + effectStyle(string(e.HostEffect))
		p.line("So it "+style+"%s"+plain+". Taken as it was typed:\n", e.HostEffect.Outcome())
	}
	p.answer(e.Answer, e.Agent)
	p.origin(e.Setup, e.Host)
}

// origin says which setup was read, and as which generation.
func (p *Printer) origin(setup access.Origin, host access.Host) {
	style := faint
	if len(setup.Files) == 0 {
		style = yellow
	}
	p.line(style+"%s."+plain, setup.String())
	p.line(faint+"%s."+plain, host.String())
}

func (p *Printer) answer(a access.Answer, agent string) {
	effect := string(a.Effect)
	p.line(bold+effectStyle(effect)+"%s"+plain+": %s for agent %s", effect, a.Request.String(), agent)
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
