package report

import (
	"cmp"
	"fmt"

	"ocvet/internal/access"
	"ocvet/internal/words"
)

// Diff writes what changed, widenings first.
func (p *Printer) Diff(d *access.Diff) {
	for _, doubt := range d.Undecided {
		p.line(bold+"%s: "+yellow+"undecided:"+plain+" %s", doubt.Place.String(), doubt.Message)
		p.assumption(doubt.Assumes)
		p.line("")
	}
	groups := access.GroupChanges(d.Changes)
	for _, group := range groups {
		style := green
		if group.Widens {
			style = red
		}
		p.line(bold+"%s: "+style+"%s:"+plain+" %s", group.Place.String(), group.Direction(), group.Cause)
		p.groupLines(group)
		p.assumption(group.Assumes)
		p.line("")
	}
	p.line("%s", diffSummary(d, groups))
}

func (p *Printer) assumption(text string) {
	if text != "" {
		p.line("  "+cyan+"note:"+plain+" %s", text)
	}
}

// changeLines writes changes without their causes, for an edit that was just named.
func (p *Printer) changeLines(changes []access.Change) {
	for _, group := range access.GroupChanges(changes) {
		p.groupLines(group)
	}
}

func (p *Printer) groupLines(group *access.ChangeGroup) {
	for _, line := range group.Lines {
		p.line("  %s", line.String())
	}
}

func diffSummary(d *access.Diff, groups []*access.ChangeGroup) string {
	if d.Host == nil {
		return "Neither side has an OpenCode setup."
	}
	places := map[string]int{}
	for _, group := range groups {
		places[group.Direction()]++
	}
	var parts []string
	for _, direction := range []string{"widened", "narrowed"} {
		if places[direction] > 0 {
			parts = append(parts, direction+" in "+words.Count(places[direction], "place"))
		}
	}
	if len(d.Undecided) > 0 {
		parts = append(parts, "is undecided in "+words.Count(len(d.Undecided), "place"))
	}
	return fmt.Sprintf("Access %s (%s).", cmp.Or(words.List(parts), "is unchanged"), d.Host)
}
