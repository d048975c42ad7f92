package analyzers

import (
	"fmt"
	"slices"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/words"
)

// This file is the part of missing-default about an agent's list of tools.

// checkToolList finds an agent that switches on the tools for reading, as if that switched off the others.
func (p *Pass) checkToolList(agent *opencode.Agent) {
	isOther := func(r *opencode.Rule) bool { return !switchesToolOn(r) || !r.Plain() }
	names := func(action string) bool {
		return slices.ContainsFunc(agent.Own, func(r *opencode.Rule) bool { return r.Scope.Action.Match(action) })
	}
	if len(agent.Own) < 2 || slices.ContainsFunc(agent.Own, isOther) || !p.isFresh(agent.Own[0]) {
		return
	}
	if !names("read") || names("edit") || !allowsByDefault(p, agent, "edit") {
		return
	}
	var listed []string
	for _, r := range agent.Own {
		listed = append(listed, writtenAction(r))
	}
	f := finding.Finding{
		Message: fmt.Sprintf("switching on %s switches off no other tool, so %s", words.List(listed),
			outcome(policy.Request{Action: "edit", Resource: sourceFile}, policy.Allow, agent.ID)),
		Advice: `put "*": false first, above the tools that it may use`,
		Habit:  "tool list",
	}
	// With the shell it can change files anyway.
	if names(p.Generation.Shell) {
		f.Level = finding.Note
	}
	p.ReportRule(agent.Own[0], f)
}
