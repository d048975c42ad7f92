package report

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"ocvet/internal/skills"
	"ocvet/internal/words"
)

// The widths past which text is cut short.
const (
	ruleWidth        = 160
	descriptionWidth = 60
)

// Envelope writes a skill command's warnings, and its refusal if it has one.
func (p *Printer) Envelope(e *skills.Envelope) {
	p.warnings(e.Warnings)
	if e.Error == nil {
		return
	}
	p.line(bold+red+"error:"+plain+" %s "+faint+"[%s]"+plain, e.Error.Message, e.Error.Code)
	for _, candidate := range e.Candidates {
		if candidate.ID == "" {
			p.ruleText(candidate.RuleText)
		}
	}
}

func (p *Printer) ruleText(r skills.RuleText) {
	p.line("  %s:%s: %s", r.File, strconv.Itoa(r.Line), clip(r.Text, ruleWidth))
}

func clip(text string, length int) string {
	if runes := []rune(text); len(runes) > length {
		return string(runes[:length-1]) + "…"
	}
	return text
}

// Listing writes the skills as a table.
func (p *Printer) Listing(l *skills.Listing) {
	rows := [][]string{{"id", "state", "source", "description"}}
	for _, row := range l.Skills {
		description := clip(*cmp.Or(row.Description, new("")), descriptionWidth)
		rows = append(rows, []string{row.ID, row.State, row.Source, description})
	}
	for _, row := range l.RemovedByPolicy {
		rows = append(rows, []string{row.ID, "removed", row.Source, "by the policy at " + row.String()})
	}
	for _, row := range l.NotLoaded {
		rows = append(rows, []string{row.ID, "not loaded", "", row.String() + ": " + row.Cause})
	}
	p.table("", rows)
	p.line("\n%s", fmt.Sprintf("%s for agent %s: %d disabled, %d ask first (%s).",
		words.Count(l.Summary.Total, "skill"), l.CallerAgent.ID, l.Summary.Disabled, l.Summary.Ask, l.Host))
	p.Envelope(&l.Envelope)
}

// Inspection writes all that is known of one skill.
func (p *Printer) Inspection(i *skills.Inspection) {
	if i.Details != nil {
		p.line(bold+"%s"+plain+" (%s): %s\n", i.Skill.ID, i.Conclusion.State, i.Conclusion.Message)
		p.table("  ", [][]string{
			{"name", i.Skill.Name},
			{"description", *cmp.Or(i.Skill.Description, new("none"))},
			{"path", i.Skill.Path},
			{"source", i.Skill.Source + ", " + i.Skill.Scope},
			{"id", i.IDDerivation.Explained},
			{"host", i.Host.String()},
		})
		p.line("")
		var rows [][]string
		for _, agent := range i.Agents {
			rows = append(rows, []string{agent.ID, string(agent.Effect), agent.By})
		}
		p.table("  ", rows)
	}
	p.Envelope(&i.Envelope)
}

// Disabling writes what disable did.
func (p *Printer) Disabling(d *skills.Disabling) { p.toggle(&d.Toggle, green+"+", d.Diff) }

// Enabling writes what enable did.
func (p *Printer) Enabling(e *skills.Enabling) {
	p.toggle(&e.Toggle, red+"-", e.Diff)
	if !e.OK && e.Rule != nil {
		p.ruleText(*e.Rule)
	}
}

func (p *Printer) toggle(t *skills.Toggle, mark string, lines []string) {
	if t.OK {
		p.line("%s (%s).", t.Message, t.Host.String())
		for _, line := range lines {
			p.line(mark+" %s"+plain, clip(strings.TrimSpace(line), ruleWidth))
		}
	}
	if t.Written != nil && t.Backup != nil {
		p.line(faint+"backup: %s"+plain, *t.Backup)
	}
	p.Envelope(&t.Envelope)
}
