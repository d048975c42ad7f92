package report

import (
	"slices"
	"strconv"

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
	if !e.Certain {
		p.line(bold + yellow + "This is not certain:" + plain + " what cannot be seen may decide otherwise.\n")
	}
	p.routesAround(e)
	p.origin(e.Setup, e.Host)
}

// mostRoutes is how many routes around one request text shows.
const mostRoutes = 6

func (p *Printer) routesAround(e *access.Explanation) {
	if !e.HostEffect.Restricts() || e.Agent == "" {
		return
	}
	if len(e.Routes) == 0 {
		p.line("There is no known route around this. %s\n", noSandbox)
		return
	}
	p.line(bold + yellow + "The agent can get the same result with no prompt:" + plain)
	for _, route := range e.Routes[:min(len(e.Routes), mostRoutes)] {
		rule, place := route.Opener()
		p.line("  %s: %s", string(route.Kind), route.String())
		p.table("    ", [][]string{{rule, place}})
	}
	p.more(len(e.Routes) - mostRoutes)
	p.line("")
}

// noSandbox follows every claim that no route is known.
const noSandbox = "Rules match text, and are no sandbox."

// more counts what a list in text leaves out, if anything.
func (p *Printer) more(count int) {
	if count > 0 {
		p.line("  … and %s more, which --format json lists", strconv.Itoa(count))
	}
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
	request := a.Request
	asker := access.AgentName(agent)
	if agent != "" {
		asker = "agent " + agent
	}
	p.line(bold+effectStyle(effect)+"%s"+plain+": %s for %s", effect, request.String(), asker)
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
