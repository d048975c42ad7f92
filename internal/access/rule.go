package access

import (
	"fmt"

	"ocvet/internal/opencode"
)

// Rule is a rule or a policy, as output shows it.
type Rule struct {
	Action   string `json:"action"`
	Resource string `json:"resource"`
	Effect   string `json:"effect"`
	Place
}

func ruleOf(s *opencode.Setup, r *opencode.Rule) *Rule {
	if r == nil {
		return nil
	}
	return &Rule{Action: r.Action, Resource: r.Resource, Effect: r.EffectText(), Place: PlaceOf(s, r.At())}
}

func (r *Rule) String() string { return fmt.Sprintf("%s %s %q", r.Effect, r.Action, r.Resource) }
