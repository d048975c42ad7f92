package report

import (
	"slices"

	"ocvet/analyzers"
	"ocvet/internal/check"
	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/prove/routes"
)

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
			if layer.IsConfig() {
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
