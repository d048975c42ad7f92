package skills

import (
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/prove"
)

// Verification is what the files gave when they were read again.
type Verification struct {
	OK          bool         `json:"ok"`
	Via         string       `json:"via"`
	Caller      string       `json:"caller"`
	Expected    string       `json:"expected"`
	Actual      string       `json:"actual"`
	Effect      string       `json:"effect"`
	BeforeCount int          `json:"beforeCount"`
	Count       int          `json:"count"`
	Diverged    []Divergence `json:"diverged"`
}

// Divergence is an agent that gets another effect than the caller.
type Divergence struct {
	AgentEffect
	Hidden bool `json:"hidden"`
	Count  int  `json:"count"`
}

// verify says what the setup gives after the edit, and what is wrong with that, if anything.
func (e *plannedEdit) verify(after *opencode.Setup) (Verification, string) {
	id := e.answer.ID
	reread := &invocation{Setup: after}
	caller, _ := after.Caller(e.caller.ID)
	effect, hit := reread.hit(caller, id)
	v := Verification{
		Via:         "reload",
		Caller:      caller.ID,
		Actual:      string(effect),
		Effect:      string(effect),
		BeforeCount: e.count(e.caller),
		Count:       e.count(caller),
		Diverged:    []Divergence{},
	}
	for _, agent := range after.Agents {
		if own, _ := reread.hit(agent, id); own != effect {
			other := AgentEffect{ID: agent.ID, Effect: own}
			v.Diverged = append(v.Diverged, Divergence{AgentEffect: other, Hidden: agent.Hidden, Count: e.count(agent)})
		}
	}
	problem := e.judge(&v, reread.describe(hit.decider))
	// If the file stays as it was, its old lines count.
	if old := e.asWritten(hit.decider); old != nil && (!v.OK || e.answer.DryRun) {
		problem = e.judge(&v, e.describe(old))
	}
	return v, problem
}

// count returns how many of an agent's rules are like the one that is added or removed.
func (e *plannedEdit) count(agent *opencode.Agent) int {
	n := 0
	for _, r := range agent.Rules {
		if edit.Blocks(r) && r.ResourceNode.Text == e.answer.ID && r.Effect == e.effect {
			n++
		}
	}
	return n
}

// asWritten finds a rule of the edited setup among the caller's rules before the edit.
func (e *plannedEdit) asWritten(r *opencode.Rule) *opencode.Rule {
	for _, old := range slices.Backward(e.caller.Rules) {
		if r != nil && prove.SameRule(old, r) {
			return old
		}
	}
	return nil
}
