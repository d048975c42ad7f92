package report

import (
	"fmt"
	"slices"
	"strings"

	"ocvet/analyzers"
	"ocvet/internal/check"
	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/prove/routes"
	"ocvet/internal/words"
	"ocvet/internal/workspace"
)

// Summary says in one line what was checked, as what, and what was found.
func (p *Printer) Summary(r *check.Result, notesShown bool) {
	c := count(r)
	p.line("Checked %s: "+bold+"%s"+plain+"%s.", checked(r, c), c.tally(notesShown), c.routes())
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
	// Bypassed counts the restrictions that have a known route.
	Bypassed int `json:"bypassed"`
	// Accepted are the kinds of route that some assertion lets pass.
	Accepted []routes.Kind `json:"accepted"`
	// Complete is false if something could not be checked.
	Complete bool `json:"complete"`
	// faultySamples are the folders of samples whose errors and warnings count as notes.
	faultySamples []string
}

func count(r *check.Result) counts {
	return counts{
		Configs:   countConfigs(r.Setups),
		Agents:    countAgents(r),
		Skills:    countSkills(r.Setups),
		Errors:    finding.Count(r.Findings, finding.Error),
		Warnings:  finding.Count(r.Findings, finding.Warning),
		Notes:     finding.Count(r.Findings, finding.Note),
		Fixed:     len(r.Fixed),
		Baselined: r.Baselined,
		Bypassed:  r.Bypassed,
		Accepted:  append([]routes.Kind{}, r.Accepted...),
		Complete:  isComplete(r),

		faultySamples: faultySamples(r.Findings),
	}
}

func faultySamples(findings []*finding.Finding) []string {
	var folders []string
	for _, f := range finding.Unmerged(findings) {
		if f.Sample != "" {
			folders = append(folders, f.Sample)
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

func isComplete(r *check.Result) bool {
	return !r.Troubled() && !slices.ContainsFunc(r.Findings, analyzers.LeavesGap)
}

func countConfigs(setups []*opencode.Setup) int {
	files := map[string]bool{}
	for _, s := range setups {
		for _, layer := range s.Layers {
			if layer.IsConfig {
				files[layer.Entry.Path] = true
			}
		}
	}
	return len(files)
}

// countAgents leaves out the built-in agents that no file touches.
func countAgents(r *check.Result) int {
	if len(r.Repositories) > 0 {
		total := 0
		for _, repository := range r.Repositories {
			total += countAgents(repository.Result)
		}
		return total
	}
	ids := map[string]bool{}
	for _, s := range r.Setups {
		for _, agent := range s.Agents {
			if agent.At.File != nil {
				ids[agent.ID] = true
			}
		}
	}
	return len(ids)
}

// countSkills leaves out the built-in skills.
func countSkills(setups []*opencode.Setup) int {
	files := map[string]bool{}
	for _, s := range setups {
		for _, skill := range s.Skills.Skills {
			if skill.File != nil {
				files[skill.Entry.Path] = true
			}
		}
	}
	return len(files)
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
	addIf(c.faultySamples != nil, "mistakes in the samples in "+words.List(c.faultySamples))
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
