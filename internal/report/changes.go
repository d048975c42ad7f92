package report

import (
	"cmp"
	"fmt"

	"ocvet/internal/access"
	"ocvet/internal/words"
)

// mostLines is how many examples are shown for one cause.
const mostLines = 8

// Diff writes what changed, the worst first.
func (p *Printer) Diff(d *access.Diff) {
	styles := map[access.Direction]string{access.Widened: red, access.Undecided: yellow, access.Narrowed: green}
	groups := d.Groups()
	for _, group := range groups {
		direction := string(group.Direction)
		p.line(bold+"%s: "+styles[group.Direction]+"%s:"+plain+" %s", group.Place.String(), direction, group.Cause)
		p.groupDetails(group)
		p.line("")
	}
	p.line("%s", diffSummary(d, groups, words.List))
}

// changeLines writes changes without their causes, for an edit that was just named.
func (p *Printer) changeLines(changes []access.Change) {
	for _, group := range access.GroupChanges(changes) {
		p.groupDetails(group)
	}
}

func (p *Printer) groupDetails(group *access.ChangeGroup) {
	for _, line := range group.Lines[:min(len(group.Lines), mostLines)] {
		p.line("  %s", line.String())
	}
	p.more(len(group.Lines) - mostLines)
	if group.Opens != "" {
		p.line("  "+yellow+"opens:"+plain+" %s", group.Opens)
	}
	if group.Assumes != "" {
		p.line("  "+cyan+"note:"+plain+" %s", group.Assumes)
	}
}

// diffSummary names submodules as list writes them, since a name is text from the repository.
func diffSummary(d *access.Diff, groups []*access.ChangeGroup, list func([]string) string) string {
	if len(d.NotRead) == 0 {
		return diffVerdict(d, groups)
	}
	const form = "%s That leaves out the setups that a changed submodule may hold, as its files are not here: %s."
	return fmt.Sprintf(form, diffVerdict(d, groups), list(d.NotRead))
}

func diffVerdict(d *access.Diff, groups []*access.ChangeGroup) string {
	if d.Host == nil && len(groups) == 0 {
		return "Neither side has an OpenCode setup."
	}
	places := map[access.Direction]int{}
	for _, group := range groups {
		places[group.Direction]++
	}
	var parts []string
	add := func(direction access.Direction, verb string) {
		if places[direction] > 0 {
			parts = append(parts, verb+" in "+words.Count(places[direction], "place"))
		}
	}
	add(access.Widened, "widened")
	add(access.Narrowed, "narrowed")
	add(access.Undecided, "is undecided")
	verdict := "Access " + cmp.Or(words.List(parts), "is unchanged")
	if len(parts) == 0 && len(d.NotRead) > 0 {
		verdict = "No change of access was seen"
	}
	if d.Host == nil {
		return verdict + "."
	}
	return fmt.Sprintf("%s (%s).", verdict, d.Host)
}
