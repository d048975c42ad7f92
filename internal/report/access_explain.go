package report

import (
	"slices"
	"strconv"

	"ocvet/internal/access"
)

// Explanation writes the decision for one request.
func (p *Printer) Explanation(e *access.Explanation) {
	p.warnings(e.Warnings)
	if e.Rewritten() {
		p.hostAnswers(e)
	} else {
		p.hostNote(e)
		p.answer(e.Answer, e.Agent)
	}
	if !e.Certain {
		p.line(bold + yellow + "This is not certain:" + plain + " what cannot be seen may decide otherwise.\n")
	}
	p.routesAround(e)
	p.origin(e.Setup, e.Host)
}

// hostAnswers writes the requests that OpenCode makes in place of the typed one, and what comes of them.
func (p *Printer) hostAnswers(e *access.Explanation) {
	if len(e.HostRequests) > 0 {
		p.line("OpenCode checks this as:\n")
	}
	for _, request := range e.HostRequests {
		p.answer(request, e.Agent)
	}
	p.hostNote(e)
	p.line("So it "+bold+effectStyle(string(e.HostEffect))+"%s"+plain+".\n", e.HostEffect.Outcome())
	if e.Effect != e.HostEffect {
		p.line("OpenCode never checks the text as it was typed, for which the rules would say:\n")
		p.answer(e.Answer, e.Agent)
	}
}

func (p *Printer) hostNote(e *access.Explanation) {
	if e.HostNote != "" {
		p.line("%s.", e.HostNote)
	}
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
