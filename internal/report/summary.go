package report

import (
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/check"
	"ocvet/internal/opencode"
	"ocvet/internal/words"
	"ocvet/internal/workspace"
)

// Summary says in one line what was checked, as what, and what was found.
func (p *Printer) Summary(r *check.Result, notesShown bool) {
	c := count(r)
	p.line("Checked %s: "+bold+"%s"+plain+"%s.", checked(r, c), c.tally(notesShown), c.routes())
}

func checked(r *check.Result, c counts) string {
	files := []string{words.Count(c.Configs, "config"), words.Count(c.Agents, "agent"), words.Count(c.Skills, "skill")}
	if len(r.Repositories) > 0 {
		return fmt.Sprintf("%s in %d repositories", words.List(files), len(r.Repositories))
	}
	return words.List(files) + " in " + describeSetups(r.Setups)
}

// describeSetups names the setups' folders, grouped by what they were read as.
func describeSetups(setups []*opencode.Setup) string {
	var hosts []string
	places := map[string][]string{}
	for _, s := range setups {
		host := fmt.Sprintf("%s (%s)", s.Generation, s.Why)
		if places[host] == nil {
			hosts = append(hosts, host)
		}
		if place := describePlace(s); !slices.Contains(places[host], place) {
			places[host] = append(places[host], place)
		}
	}
	groups := make([]string, len(hosts))
	for i, host := range hosts {
		groups[i] = words.List(places[host]) + " as " + host
	}
	return strings.Join(groups, "; ")
}

func describePlace(s *opencode.Setup) string {
	switch s.SearchPath.Role {
	case workspace.Machine:
		return "this machine's setup"
	case workspace.Defaults:
		return "OpenCode's defaults"
	default:
		return fmt.Sprintf("the %s folder %s", s.SearchPath.Role, s.Tree().FromHere(s.SearchPath.Dir))
	}
}

// tally says what was found, as in "1 error, 2 notes".
func (c counts) tally(notesShown bool) string {
	var parts []string
	addIf := func(wanted bool, text string) {
		if wanted {
			parts = append(parts, text)
		}
	}
	addIf(c.Errors > 0, words.Count(c.Errors, "error"))
	addIf(c.Warnings > 0, words.Count(c.Warnings, "warning"))
	addIf(c.Errors+c.Warnings == 0 && c.Complete && c.faultySamples == nil, "no problems")
	addIf(c.faultySamples != nil, "faulty samples in "+words.List(c.faultySamples))
	addIf(!c.Complete, "not all could be checked")
	addIf(c.Notes > 0 && notesShown, words.Count(c.Notes, "note"))
	addIf(c.Notes > 0 && !notesShown, words.Count(c.Notes, "note")+" (see --notes)")
	addIf(c.Fixed > 0, fmt.Sprintf("%d fixed", c.Fixed))
	addIf(c.Baselined > 0, fmt.Sprintf("%d in the baseline", c.Baselined))
	return strings.Join(parts, ", ")
}

// routes goes on from the tally with what is known of the ways around restrictions.
func (c counts) routes() string {
	text := ""
	if c.Bypassed == 1 {
		text = "; 1 restriction has a known route around it (see ocvet audit)"
	} else if c.Bypassed > 1 {
		text = fmt.Sprintf("; %d restrictions have a known route around them (see ocvet audit)", c.Bypassed)
	}
	if len(c.Accepted) == 0 {
		return text
	}
	kinds := make([]string, len(c.Accepted))
	for i, kind := range c.Accepted {
		kinds[i] = string(kind)
	}
	return text + "; assertions accept routes by " + words.List(kinds)
}
