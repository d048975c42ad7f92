package fixes

import (
	"fmt"

	"ocvet/internal/opencode"
)

// OpenCode takes the shell away only from an agent whose last rule for it denies "*". So even a deny
// of one command can give the tool back, and with it the lines that no rule sees, such as "cd . > file".

// givesNoShellBack checks that each agent which had no shell tool still has none.
func givesNoShellBack(before, after *opencode.Setup) error {
	for _, was := range before.Agents {
		if err := keepsShellAway(before, was, after.AgentOrNone(was.ID)); err != nil {
			return err
		}
	}
	return nil
}

func keepsShellAway(before *opencode.Setup, was, now *opencode.Agent) error {
	shell := before.Generation.Shell
	if was.Internal() || was.Offered(shell) || !now.Offered(shell) {
		return nil
	}
	const form = "%s would no longer be the last rule, so agent %q would get the shell back and could empty files"
	return fmt.Errorf(form, withPlace(before, was.LastRule(shell)), was.ID)
}

// withPlace names a rule, and where it is written.
func withPlace(s *opencode.Setup, r *opencode.Rule) string {
	if r == nil || r.Layer == nil {
		return "OpenCode's own deny"
	}
	return fmt.Sprintf("%s (%s:%d)", r, s.Tree().Shown(r.At().File.Path), r.At().Line())
}
