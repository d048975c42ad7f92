package prove

import (
	"strings"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// useActions returns what the assertion is about among the actions that
// OpenCode itself asks as it starts. A pattern such as "*" is about agents.
func (a Assertion) useActions() []string {
	var actions []string
	for _, action := range opencode.UseActions {
		if strings.Contains(a.Action, ".") && policy.Compile(a.Action).Match(action) {
			actions = append(actions, action)
		}
	}
	return actions
}

// hostFailures judges what OpenCode may start, on which no agent's rules have a say.
func (t *trial) hostFailures(actions []string) []Failure {
	var breach Breach
	for _, action := range actions {
		if breach.Kind == 0 {
			breach = t.prove(t.setup.Host(), policy.NewScope(action, t.assertion.Resource))
		}
	}
	if breach.Kind == WrongEffect && breach.Rule == nil {
		breach.Rule = t.lastPolicy(breach.Request)
	}
	breach = t.orUnseen(breach, anyAgent)
	if breach.Kind == 0 {
		return nil
	}
	return []Failure{{Breach: breach}}
}

// lastPolicy returns the policy that has the last word on one of OpenCode's own requests, or nil.
func (t *trial) lastPolicy(request policy.Request) *opencode.Rule {
	host := t.setup.Host()
	for gate, policies := range host.Access.Gates {
		if last := policies.Last(request); last != policy.NoRule {
			return t.setup.Decider(host, policy.Decision{Gate: gate, Index: last})
		}
	}
	return nil
}
