package edit

import (
	"ocvet/internal/opencode"
	"ocvet/internal/source"
)

// FollowedBy is After.
func FollowedBy(r *opencode.Rule, specs ...Spec) []source.Edit { return After(r, specs...) }

// AddAgentRules is Section.Add.
func AddAgentRules(l *opencode.Layer, agent string, specs ...Spec) []source.Edit {
	return Section{Layer: l, Agent: agent}.Add(specs...)
}
