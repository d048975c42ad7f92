package ruleedit

import (
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/policy"
	"ocvet/internal/source"
)

// Request is a rule to put in force or, with no effect, to take out.
type Request struct {
	Effect policy.Effect
	// Action is named as either generation does. Agent is "" for the top level.
	Action, Pattern, Agent string
}

func (r Request) String() string {
	return fmt.Sprintf("%s %s %q", r.command(), r.Action, opencode.Shown(r.Pattern))
}

// command returns the name of the command that makes the request.
func (r Request) command() string {
	if r.Effect == policy.Unknown {
		return "unset"
	}
	return string(r.Effect)
}

// faultIn says why a rule is not worth writing, or returns "".
func faultIn(s *opencode.Setup, spec edit.Spec) string {
	g := s.Generation
	belowRoot, isFullPath := opencode.BelowRoot(spec.Resource, s.SearchPath.Home)
	switch text := spec.Action + " " + spec.Resource; {
	case spec.Action == "" || spec.Resource == "":
		return `a rule needs an action and a pattern; use "*" for all`
	case strings.ContainsAny(spec.Action, " :"):
		return fmt.Sprintf("%q is no action; give one first, as in %s %q", spec.Action, g.Shell, opencode.Shown(spec.Action))
	case source.ReplacePlaceholders(text, "") != text:
		return "what a placeholder holds cannot be proven; write this rule by hand"
	case g.RelativePaths && isFullPath && opencode.IsFileAction(spec.Action):
		return fmt.Sprintf("OpenCode %s sees only relative paths, so this would match nothing; use %q and %q",
			g, "*/"+belowRoot, belowRoot)
	case slices.Contains(opencode.UseActions, spec.Action):
		return fmt.Sprintf("%s is decided by policies, which ocvet never edits; write one by hand", spec.Action)
	case slices.Contains(g.Actions, spec.Action) || slices.Contains(s.Tools, spec.Action):
		return ""
	case !strings.ContainsAny(spec.Action, "*?") && g.Meant(spec.Action) != "":
		return fmt.Sprintf("OpenCode %s has no action %q; try %q", g, spec.Action, g.Meant(spec.Action))
	default:
		return ""
	}
}
