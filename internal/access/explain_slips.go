package access

import (
	"fmt"
	"slices"
	"strings"

	"ocvet/analyzers"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/secrets"
	"ocvet/internal/spelling"
)

// The rules have an answer for any request. This file warns of one that OpenCode never makes.

// correctAction warns of an action that no tool has, and returns the request that was meant.
func (e *Explanation) correctAction(s *opencode.Setup, typed policy.Request) policy.Request {
	action := typed.Action
	if slices.Contains(slices.Concat(s.Generation.Actions, opencode.UseActions, s.Tools), action) {
		return typed
	}
	if meant := s.Generation.Meant(action); meant != "" {
		e.warn("OpenCode %s never asks for %q; its action for that is %q", s.Generation, action, meant)
		typed.Action = meant
	} else if !strings.Contains(action, "_") { // as the tools of MCP servers do
		const warning = "OpenCode %s has no action %q unless a plugin adds it; its own are %s"
		e.warn(warning, s.Generation, opencode.Shown(action), strings.Join(s.Generation.Actions, ", "))
	}
	return typed
}

// checkName warns of a skill that cannot be loaded, or an agent that cannot be called.
func (e *Explanation) checkName(s *opencode.Setup, typed policy.Request) {
	name := typed.Resource
	switch {
	case typed.Action == opencode.SkillAction && s.Skills.ByID(name) == nil:
		ending := spelling.Offer(name, s.Skills.IDs())
		if problem := s.Skills.WhyNotLoaded(name); problem != nil {
			cause, _ := analyzers.SkillCause(problem)
			ending = ": " + secrets.Mask(cause)
		}
		e.warn("this setup loads no skill %q%s", opencode.Shown(name), ending)
	case typed.Action != s.Generation.Subagent:
	case s.Agent(name) == nil:
		e.warn("this setup has no agent %q%s", opencode.Shown(name), spelling.Offer(name, s.AgentIDs()))
	case !slices.Contains(s.Subagents(), s.Agent(name)):
		e.warn("OpenCode %s never hands work to %q, which is a primary agent", s.Generation, name)
	}
}

func (e *Explanation) warn(format string, args ...any) {
	e.Warnings = append(e.Warnings, fmt.Sprintf(format, args...))
}
