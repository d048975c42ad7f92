package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"ocvet/analyzers"
	"ocvet/internal/check"
	"ocvet/internal/finding"
	"ocvet/internal/source"
	"ocvet/internal/words"
	"ocvet/internal/workspace"
)

// Summary says in one line what was checked, as what, and what was found.
func (p *Printer) Summary(r *check.Result, notesShown bool) {
	c := count(r)
	p.line("Checked %s: "+bold+"%s"+plain+".", checked(r, c), c.tally(notesShown))
}

// counts are the numbers of a run.
type counts struct {
	Configs   int `json:"configs"`
	Agents    int `json:"agents"`
	Skills    int `json:"skills"`
	Errors    int `json:"errors"`
	Warnings  int `json:"warnings"`
	Notes     int `json:"notes"`
	Fixed     int `json:"fixed"`
	Baselined int `json:"baselined"`
	// Complete is false if something could not be checked.
	Complete bool `json:"complete"`
}

func count(r *check.Result) counts {
	configs, agents, skills := map[*source.File]bool{}, map[string]bool{}, map[*source.File]bool{}
	c := counts{
		Errors: finding.Count(r.Findings, finding.Error), Warnings: finding.Count(r.Findings, finding.Warning), Notes: finding.Count(r.Findings, finding.Note),
		Fixed: len(r.Fixed), Baselined: r.Baselined, Complete: !slices.ContainsFunc(r.Findings, analyzers.LeavesGap),
	}
	for _, s := range r.Setups {
		for _, layer := range s.Layers {
			if layer.IsConfig {
				configs[layer.Doc.File] = true
			}
		}
		for _, agent := range s.Agents {
			if agent.At.File != nil {
				agents[agent.ID] = true
			}
		}
		for _, skill := range s.Skills.Skills {
			if skill.File != nil {
				skills[skill.File] = true
			}
		}
	}
	c.Configs, c.Agents, c.Skills = len(configs), len(agents), len(skills)
	return c
}

func checked(r *check.Result, c counts) string {
	var hosts []string
	places := map[string][]string{}
	for _, s := range r.Setups {
		host := fmt.Sprintf("%s (%s)", s.Generation, s.Why)
		if places[host] == nil {
			hosts = append(hosts, host)
		}
		if place := describeSite(s.SearchPath); !slices.Contains(places[host], place) {
			places[host] = append(places[host], place)
		}
	}
	for i, host := range hosts {
		hosts[i] = words.List(places[host]) + " as " + host
	}
	return fmt.Sprintf("%s, %s and %s in %s", words.Count(c.Configs, "config"), words.Count(c.Agents, "agent"), words.Count(c.Skills, "skill"), strings.Join(hosts, "; "))
}

func describeSite(site *workspace.SearchPath) string {
	switch site.Role {
	case workspace.Machine:
		return "this machine's setup"
	case workspace.Defaults:
		return "OpenCode's defaults"
	default:
		return fmt.Sprintf("the %s folder %s", site.Role, workspace.FromHere(site.Dir))
	}
}

func (c counts) tally(notesShown bool) string {
	var parts []string
	add := func(n int, text string) {
		if n > 0 {
			parts = append(parts, text)
		}
	}
	add(c.Errors, words.Count(c.Errors, "error"))
	add(c.Warnings, words.Count(c.Warnings, "warning"))
	if parts == nil && c.Complete {
		parts = []string{"no problems"}
	}
	if !c.Complete {
		parts = append(parts, "not all could be checked")
	}
	if notesShown {
		add(c.Notes, words.Count(c.Notes, "note"))
	} else {
		add(c.Notes, words.Count(c.Notes, "note")+" (see --notes)")
	}
	add(c.Fixed, fmt.Sprintf("%d fixed", c.Fixed))
	add(c.Baselined, fmt.Sprintf("%d in the baseline", c.Baselined))
	return strings.Join(parts, ", ")
}

func (p *Printer) waysOn(r *check.Result) {
	fixable := map[string]int{}
	for _, f := range r.Findings {
		if f.Fix != nil && f.Level > finding.Note {
			fixable[fixFlag(f.Fix)]++
		}
	}
	var flags []string
	for _, flag := range slices.Sorted(maps.Keys(fixable)) {
		flags = append(flags, fmt.Sprintf("%d with %s", fixable[flag], flag))
	}
	how := ""
	if flags != nil {
		how = " (" + strings.Join(flags, ", ") + ")"
	}
	enforced := slices.ContainsFunc(r.Findings, func(f *finding.Finding) bool { return f.Enforced })
	if !enforced || slices.ContainsFunc(r.Findings, func(f *finding.Finding) bool { return !f.Enforced && f.Level > finding.Note }) {
		p.line(`Fix them%s, suppress one with "// ocvet:ignore RULE REASON", or accept all with --write-baseline FILE.`, how)
	}
	if enforced {
		p.line("What fails the policy must be fixed: no comment, setting or baseline can switch a policy off.")
	}
}
