package prove

import (
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// compareAutoAccept records that V2's terminal has started or stopped to answer
// every prompt by itself. The request stands for all that ask.
func (c *comparison) compareAutoAccept() {
	was := slices.Collect(opencode.FactsOf[*opencode.AutoAccept](c.before))
	now := slices.Collect(opencode.FactsOf[*opencode.AutoAccept](c.after))
	change := Change{Request: policy.Request{Action: "*", Resource: "*"}}
	switch {
	case len(was) == 0 && len(now) > 0:
		change.Before = policy.Ask
		change.After = policy.Allow
		change.Blame = Blame{Cause: CauseAutoAccept, At: now[0].At}
	case len(was) > 0 && len(now) == 0:
		change.Before = policy.Allow
		change.After = policy.Ask
		change.Blame = Blame{Cause: CauseAutoAccept, At: was[0].At}
	default:
		return
	}
	for _, pair := range c.agents {
		if pair.onBothSides() {
			change.Was = pair.was
			change.Now = pair.now
			c.Changes = append(c.Changes, change)
		}
	}
}
