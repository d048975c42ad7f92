package report

import (
	"strconv"

	"ocvet/internal/access"
	"ocvet/internal/assist"
	"ocvet/internal/skills"
)

// mostHovered keeps each list of a hover short enough for its window.
const mostHovered = 6

// About writes what an editor shows for a place, in Markdown.
func (p *Printer) About(about *assist.About) {
	if about.Rule != nil {
		p.aboutRule(about.Rule)
	}
	if about.Skill != nil {
		p.aboutSkill(about.Skill)
	}
	if about.Agent != nil {
		p.aboutAgent(about.Agent)
	}
}

func (p *Printer) aboutRule(r *assist.RuleAccount) {
	switch {
	case len(r.Agents) > 0:
		p.line("%s decides for %s.\n", code(r.Rule), codes(r.Agents))
	case !r.Undecided:
		p.line("%s **decides nothing** for any agent.\n", code(r.Rule))
	}
	if r.Undecided {
		p.line("The patterns are too tangled to say all that %s does.\n", code(r.Rule))
	}
	p.hoverList("Overrides", rivals(r.Overrides))
	p.hoverList("Overridden by", rivals(r.OverriddenBy))

	var abilities, bypasses []string
	for _, ability := range r.Opens {
		abilities = append(abilities, ability.Power.Phrase()+": "+code(ability.Route.String()))
	}
	for _, bypass := range r.Bypasses {
		if !r.Restricts {
			bypasses = append(bypasses, code(bypass.Rule.String())+" by "+code(bypass.Routes[0].String()))
			continue
		}
		for _, route := range bypass.Routes {
			bypasses = append(bypasses, code(route.String()))
		}
	}
	p.hoverList("Lets an agent, unasked,", abilities)
	if r.Restricts {
		p.hoverList("Known routes around it", bypasses)
	} else {
		p.hoverList("Opens a route around", bypasses)
	}
}

func rivals(all []*assist.Rival) []string {
	items := make([]string, len(all))
	for i, rival := range all {
		items[i] = code(rival.Rule) + " (" + code(rival.Place.String()) + ") for " + codes(rival.Agents)
	}
	return items
}

func (p *Printer) hoverList(title string, items []string) {
	if len(items) == 0 {
		return
	}
	p.line("**%s**", title)
	for _, item := range items[:min(len(items), mostHovered)] {
		p.line("- %s", item)
	}
	if len(items) > mostHovered {
		p.line("- and %s more", strconv.Itoa(len(items)-mostHovered))
	}
	p.line("")
}

// aboutAgent writes the one row of each of audit's tables as a list, which suits a narrow window.
func (p *Printer) aboutAgent(a *access.Overview) {
	p.line("**Agent %s**\n", code(a.Agents[0].ID))
	p.rowAsList("With no prompt it can", powerRows(a))
	p.rowAsList("Its rules say in general", effectRows(a))
	p.line("%s", cellLegend)
}

func (p *Printer) rowAsList(title string, rows [][]string) {
	p.line("**%s**", title)
	for _, row := range rows[1:] {
		for i, cell := range row[1:] {
			p.line("- %s: %s", rows[0][i+1], code(cell))
		}
	}
	p.line("")
}

func (p *Printer) aboutSkill(d *skills.Details) {
	p.line("**Skill %s** at %s\n", code(d.Skill.ID), code(d.Skill.Path))
	p.line("Its state for %s is **%s**, by %s.\n", code(d.Caller.ID), d.Conclusion.State, code(d.Caller.By))
	var others []string
	for _, agent := range d.DivergentAgents {
		others = append(others, code(agent.ID)+": "+string(agent.Effect))
	}
	p.hoverList("Other agents differ", others)
}
