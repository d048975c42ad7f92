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
	// SavedApproval is OpenCode's id for it, if it is an answer of "always".
	SavedApproval string `json:"savedApproval,omitempty"`
}

func ruleOf(s *opencode.Setup, r *opencode.Rule) *Rule {
	if r == nil {
		return nil
	}
	rule := &Rule{Action: r.Action, Resource: r.Resource, Effect: r.EffectText(), Place: PlaceOf(s, r.At())}
	if r.Form == opencode.Saved {
		rule.SavedApproval = r.SavedID
		rule.Line = nil // it is in a database
	}
	return rule
}

func rulesOf(s *opencode.Setup, rules []*opencode.Rule) []*Rule {
	shown := make([]*Rule, len(rules))
	for i, rule := range rules {
		shown[i] = ruleOf(s, rule)
	}
	return shown
}

func (r *Rule) String() string {
	if r.SavedApproval != "" {
		return fmt.Sprintf("the saved approval of %s %q", r.Action, r.Resource)
	}
	return fmt.Sprintf("%s %s %q", r.Effect, r.Action, r.Resource)
}
