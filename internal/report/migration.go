package report

import (
	"fmt"

	"ocvet/internal/migrate"
	"ocvet/internal/words"
)

// Migration writes what stands in the way, what differs with the losses first, and what was done.
func (p *Printer) Migration(r *migrate.Result) {
	if r.Migrated {
		p.line("These files are V2's already, so there is nothing to migrate. ocvet check finds what V2 ignores.")
		return
	}
	for _, group := range groupDifferences(r.Obstacles) {
		p.differences(red, "in the way", group)
	}
	for _, group := range groupDifferences(r.Differences) {
		p.differences(differenceStyle(group[0].Kind), differenceLabel(group[0].Kind), group)
	}
	p.migrationNotes(r.Notes)
	p.migratedFiles(r)
	p.line("%s", migrationSummary(r))
}

// groupDifferences puts together the differences that one place has for one reason.
func groupDifferences(differences []migrate.Difference) [][]migrate.Difference {
	var groups [][]migrate.Difference
	known := map[string]int{}
	for _, difference := range differences {
		key := string(difference.Kind) + difference.Message + difference.Advice
		if difference.Subject == "rule" {
			key += difference.Place.String()
		}
		if _, seen := known[key]; !seen {
			known[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[known[key]] = append(groups[known[key]], difference)
	}
	return groups
}

func differenceStyle(kind migrate.Kind) string {
	switch kind {
	case migrate.Looser:
		return red
	case migrate.Stricter:
		return green
	default:
		return yellow
	}
}

func differenceLabel(kind migrate.Kind) string {
	if kind == migrate.Manual {
		return "needs you"
	}
	return string(kind)
}

func (p *Printer) differences(style, label string, group []migrate.Difference) {
	first := group[0]
	p.line(bold+"%s: "+style+"%s:"+plain+" %s", first.Place.String(), label, first.Message)
	for i, difference := range group {
		switch {
		case difference.Before != "":
			p.line("  %s", changedRequest(difference))
		case difference.Subject == "plugin" || difference.Subject == "tool":
			p.line("  %s (%s)", difference.Resource, difference.Place.String())
		case i > 0:
			p.line("  also at %s", difference.Place.String())
		}
	}
	if first.Advice != "" {
		p.line("  "+faint+"to do:"+plain+" %s", first.Advice)
	}
	p.line("")
}

func changedRequest(difference migrate.Difference) string {
	text := fmt.Sprintf("%s: %s → %s", difference.Request, difference.Before, difference.After)
	if len(difference.Agents) == 0 {
		return text
	}
	return text + " for " + words.List(difference.Agents)
}

// migrationNotes says each thing once, at the first place that it holds for.
func (p *Printer) migrationNotes(notes []migrate.Note) {
	unsaid := map[string]int{}
	for _, note := range notes {
		unsaid[note.Message]++
	}
	for _, note := range notes {
		places := unsaid[note.Message]
		if places == 0 {
			continue
		}
		delete(unsaid, note.Message)
		text := note.Message
		if places > 1 {
			text += " (and in " + words.Count(places-1, "more place") + ")"
		}
		p.line(bold+"%s: "+cyan+"note:"+plain+" %s", note.String(), text)
	}
	if len(notes) > 0 {
		p.line("")
	}
}

func (p *Printer) migratedFiles(r *migrate.Result) {
	for _, file := range r.Files {
		text := file.Change + " " + file.File
		if !r.Written {
			text = "would be " + file.Change + ": " + file.File
		}
		if file.To != nil {
			text += " → " + *file.To
		}
		p.line("%s", text)
		if file.Backup != nil {
			p.line("  "+faint+"backup: %s"+plain, *file.Backup)
		}
	}
	if r.Written {
		p.line("")
		p.line("OpenCode V1 will not start on the new files. To go back, restore the old ones with git or from")
		p.line("the backups, and delete those that were created or moved.")
	}
}

func migrationSummary(r *migrate.Result) string {
	looser := 0
	for _, difference := range r.Differences {
		if difference.Kind == migrate.Looser {
			looser++
		}
	}
	count := fmt.Sprintf("%s (%d looser)", words.Count(len(r.Differences), "difference"), looser)
	switch {
	case len(r.Obstacles) > 0:
		return fmt.Sprintf("No file can be changed, with %s in the way.", words.Count(len(r.Obstacles), "thing"))
	case r.Mode == migrate.Check && r.Settled():
		return "V2 would decide every request as V1 does."
	case r.Mode == migrate.Check:
		return fmt.Sprintf("As the files are, V2 has %s. Run with --diff to see what can be carried over.", count)
	case r.Settled():
		return "Proven for every agent and request: no rule is looser on V2, and no difference is left."
	case len(r.Files) == 0:
		return fmt.Sprintf("No file needs rewriting. Left: %s, listed above.", count)
	default:
		return fmt.Sprintf("Carried over all that V2's files can say. Left: %s, listed above.", count)
	}
}
