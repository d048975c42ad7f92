package access

import (
	"cmp"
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

// presenter makes what output shows of a setup. It makes each rule once, since agents and routes share them.
type presenter struct {
	setup *opencode.Setup
	made  map[*opencode.Rule]*Rule
	// builtIn holds one of each built-in rule. Several agents have their own copy.
	builtIn map[Rule]*Rule
}

func newPresenter(s *opencode.Setup) presenter {
	return presenter{setup: s, made: map[*opencode.Rule]*Rule{}, builtIn: map[Rule]*Rule{}}
}

// rule returns nil for nil.
func (p presenter) rule(r *opencode.Rule) *Rule {
	if rule, known := p.made[r]; known || r == nil {
		return rule
	}
	rule := &Rule{Action: r.Action, Resource: r.Resource, Effect: r.EffectText(), Place: PlaceOf(p.setup, r.At())}
	switch r.Form {
	case opencode.Saved:
		rule.SavedApproval = r.SavedID
		rule.Line = nil // it is in a database
	case opencode.BuiltIn:
		rule = cmp.Or(p.builtIn[*rule], rule)
		p.builtIn[*rule] = rule
	}
	p.made[r] = rule
	return rule
}

func (p presenter) rules(rules []*opencode.Rule) []*Rule {
	shown := make([]*Rule, len(rules))
	for i, rule := range rules {
		shown[i] = p.rule(rule)
	}
	return shown
}

func (r *Rule) String() string {
	if r.SavedApproval != "" {
		return fmt.Sprintf("the saved approval of %s %q", r.Action, r.Resource)
	}
	return fmt.Sprintf("%s %s %q", r.Effect, r.Action, r.Resource)
}
