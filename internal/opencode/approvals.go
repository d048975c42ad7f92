package opencode

import (
	"cmp"
	"slices"

	"ocvet/internal/policy"
	"ocvet/internal/source"
)

// Approval is an answer of "always" that OpenCode saved for a project. It
// allows, for every agent, what the rules would ask about. It lifts no deny.
type Approval struct {
	ID, Action, Resource string
}

// SetApprovals gives the setup the approvals that were read from a database.
func (s *Setup) SetApprovals(database *source.File, approvals []Approval) {
	if len(approvals) == 0 {
		return
	}
	s.Approvals = make([]*Rule, len(approvals))
	for i, approval := range approvals {
		s.Approvals[i] = &Rule{
			Rule:     policy.Rule{Scope: policy.NewScope(approval.Action, approval.Resource), Effect: policy.Allow},
			Action:   approval.Action,
			Resource: Shown(approval.Resource),
			Form:     Saved,
			SavedID:  approval.ID,
			SavedIn:  database,
		}
	}
	approved := *s
	approved.assembly = s.withApprovals(ListOf(s.Approvals))
	s.approved = &approved
}

// MissApprovals records that a database is there but could not be read.
func (s *Setup) MissApprovals(database *source.File, cause error) {
	fact := &UnseenApprovals{Location: Location{At: database.Start()}, Err: cause}
	s.Facts = append(slices.Clip(s.Facts), fact)
}

// Approved returns the setup as a session meets it, with the saved approvals
// deciding. The setup itself judges only what is written.
func (s *Setup) Approved() *Setup { return cmp.Or(s.approved, s) }

// withApprovals returns a copy, since setups share their assembly.
func (a *assembly) withApprovals(approvals *policy.List) *assembly {
	approve := func(agent *Agent) *Agent {
		approved := *agent
		approved.Access.Approvals = approvals
		return &approved
	}
	approved := *a
	approved.Agents = make([]*Agent, len(a.Agents))
	approved.ordinary = approve(a.ordinary)
	for i, agent := range a.Agents {
		approved.Agents[i] = approve(agent)
		if agent == a.ordinary {
			approved.ordinary = approved.Agents[i]
		}
	}
	return &approved
}
