package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"ocvet/internal/envelope"
	"ocvet/internal/skills"
	"ocvet/internal/words"
)

// The widths past which text is cut short.
const (
	ruleWidth        = 160
	descriptionWidth = 60
)

// envelope writes a command's warnings, and its refusal if it has one.
func (p *Printer) envelope(e *envelope.Envelope) {
	p.warnings(e.Warnings)
	if e.Error != nil {
		p.line(bold+red+"error:"+plain+" %s "+faint+"[%s]"+plain, e.Error.Message, e.Error.Code)
	}
}

// skillEnvelope adds the rules that a refusal could not choose between.
func (p *Printer) skillEnvelope(e *skills.Envelope) {
	p.envelope(&e.Envelope)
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
	if len(l.Skills) > 0 && l.Skills[0].Agents != nil {
		p.table("", rowsByAgent(l.Skills))
	} else {
		p.table("", skillRows(l))
	}
	p.line("\n%s", fmt.Sprintf("%s for agent %s: %d disabled, %d ask first (%s).",
		words.Count(l.Summary.Total, "skill"), l.CallerAgent.ID, l.Summary.Disabled, l.Summary.Ask, l.Host))
	p.skillEnvelope(&l.Envelope)
}

func rowsByAgent(all []skills.Row) [][]string {
	agents := slices.Sorted(maps.Keys(all[0].Agents))
	rows := [][]string{append([]string{"id"}, agents...)}
	for _, skill := range all {
		row := []string{skill.ID}
		for _, agent := range agents {
			row = append(row, skill.Agents[agent])
		}
		rows = append(rows, row)
	}
	return rows
}

func skillRows(l *skills.Listing) [][]string {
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
	return rows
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
	p.skillEnvelope(&i.Envelope)
}

// Disabling writes what disable did.
func (p *Printer) Disabling(d *skills.Disabling) {
	p.toggle(&d.Toggle, green+"+", d.NewLines())
	if d.OK && d.Reason == "" {
		p.writtenForV2(&d.Envelope.Envelope)
	}
}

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
	p.skillEnvelope(&t.Envelope)
}

// Disablings writes what disable did for several skills.
func (p *Printer) Disablings(b *skills.Batch[*skills.Disabling]) {
	toggles := make([]*skills.Toggle, len(b.Results))
	for i, d := range b.Results {
		toggles[i] = &d.Toggle
	}
	p.toggles(&b.Envelope, toggles)
	if b.OK {
		p.writtenForV2(&b.Envelope.Envelope)
	}
}

// Enablings writes what enable did for several skills.
func (p *Printer) Enablings(b *skills.Batch[*skills.Enabling]) {
	toggles := make([]*skills.Toggle, len(b.Results))
	for i, e := range b.Results {
		toggles[i] = &e.Toggle
	}
	if b.OK && len(toggles) == 0 {
		p.line("There is nothing to enable: no such rule of disable's is in the global config.")
	}
	p.toggles(&b.Envelope, toggles)
}

// toggles writes a line for each skill, and each backup, warning and refusal once.
func (p *Printer) toggles(batch *skills.Envelope, toggles []*skills.Toggle) {
	whole := batch.Envelope
	var backups []string
	for _, t := range toggles {
		if batch.OK {
			p.line("%s.", t.Message)
		}
		if t.Written != nil && t.Backup != nil && !slices.Contains(backups, *t.Backup) {
			backups = append(backups, *t.Backup)
		}
		for _, warning := range t.Warnings {
			if !slices.Contains(whole.Warnings, warning) {
				whole.Warn(warning)
			}
		}
	}
	for _, backup := range backups {
		p.line(faint+"backup: %s"+plain, backup)
	}
	p.envelope(&whole)
	if !batch.OK {
		p.line("No skill was changed.")
	}
}
