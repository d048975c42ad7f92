package analyzers

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/lazy"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// This file is the part of unmatchable-pattern for Windows paths, where only relative ones are seen.

// drivePath matches a drive, and the home folder on it if there is one.
var drivePath = lazy.Regexp(`^[A-Za-z]:[\\/]+(?:(?i:users)[\\/]+[^\\/]+[\\/]+)?`)

func checkDrivePath(p *Pass, r *opencode.Rule, pattern string) {
	rest := strings.ReplaceAll(drivePath().ReplaceAllString(pattern, ""), `\`, "/")
	if strings.Trim(rest, "*/") == "" {
		rest = ""
	}
	effect, missed := misses(p, r, p.Scope(r.Action, "../"+cmp.Or(rest, "*")).Sample())
	if !missed {
		return
	}
	file := strings.ReplaceAll(r.Sample().Resource, `\`, "/")
	folder := policy.Request{Action: opencode.OutsideAction, Resource: path.Dir(file) + "/*"}
	outside, _ := p.decide(p.agentOf(r.Agent), folder)
	meant := "../*" + rest
	if r.Effect.Restricts() && rest != "" {
		meant = "*/" + rest
	}
	f := finding.Finding{
		Message: fmt.Sprintf("%s misses its mark: OpenCode V1 sees only relative paths on the project's own drive, "+
			"so there the rules for %s say %s", r, r.Action, effect),
		Advice: fmt.Sprintf("add the same rule for %q, or for its relative path if it is in the project", meant),
		Habit:  "drive",
	}
	if r.Effect.Restricts() && !outside.Weaker(r.Effect) { // the folder is guarded as much
		f.Level = finding.Note
	}
	p.ReportRule(r, f)
}
