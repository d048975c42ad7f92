package prove

import (
	"cmp"
	"slices"

	"ocvet/internal/policy"
)

// compareShellOffer records each agent that is now given the shell, or no longer
// is, although all its commands are denied on both sides.
func (c *comparison) compareShellOffer() {
	shell := c.terms().Shell
	for _, pair := range c.agents {
		if !pair.onBothSides() {
			continue
		}
		was, now := c.asLoaded(pair)
		aboutShell := func(change Change) bool { return change.Now == pair.now && change.Request.Action == shell }
		if was.hasShell() == now.hasShell() || slices.ContainsFunc(c.Changes, aboutShell) {
			continue
		}
		change := Change{Was: pair.was, Now: pair.now, Request: policy.Request{Action: shell, Resource: uncheckedLine}}
		change.Before = was.effectOf(change.Request)
		change.After = now.effectOf(change.Request)
		lastRule := now.agent.LastRule(c.after.Generation.Shell)
		change.Blame = Blame{Cause: CauseShellOffer, At: cmp.Or(lastRule.At(), c.anyPlace())}
		if change.Before != change.After {
			c.Changes = append(c.Changes, change)
		}
	}
}

func (a agentIn) hasShell() bool { return a.agent.Offered(a.setup.Generation.Shell) }

// uncheckedLine empties a file, and makes no request on either generation.
const uncheckedLine = "cd . > README.md"
