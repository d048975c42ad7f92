package access

import (
	"fmt"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// Answer is the decision for one request.
type Answer struct {
	Action   string        `json:"action"`
	Resource string        `json:"resource"`
	Effect   policy.Effect `json:"effect"`
	// Rule is null if nothing matches.
	Rule *Rule `json:"rule"`
	// Overridden are the other rules that match, in the host's order.
	Overridden []*Rule `json:"overridden"`
	// Unknown are the rules that would decide instead, if what cannot be seen of them matches.
	Unknown []*Rule `json:"unknown"`
}

// Explanation answers a request as it was typed, and as the host would make it.
type Explanation struct {
	Agent string `json:"agent"`
	Answer
	HostRequests []Answer `json:"hostRequests"`
	// HostEffect is the strictest effect among them, which is what happens.
	HostEffect policy.Effect `json:"hostEffect"`
	Host       Host          `json:"host"`
	Warnings   []string      `json:"warnings"`
}

// Rewritten reports whether the host would ask for something other than what was typed.
func (e *Explanation) Rewritten() bool {
	return len(e.HostRequests) != 1 || e.HostRequests[0].Action != e.Action || e.HostRequests[0].Resource != e.Resource
}

// Explain decides a request for an agent, by default the config's own.
func Explain(s *opencode.Setup, agentID string, typed policy.Request) (*Explanation, error) {
	agent, err := agentNamed(s, agentID)
	if err != nil {
		return nil, err
	}
	e := &Explanation{Agent: agent.ID, Answer: answer(s, agent, typed), HostEffect: policy.Allow, Host: HostOf(s), Warnings: Caveats(s)}
	if meant := s.Generation.Meant(typed.Action); meant != "" && meant != typed.Action {
		e.Warnings = append(e.Warnings, fmt.Sprintf("OpenCode %s never asks for %q; its action for that is %q", s.Generation, typed.Action, meant))
		typed.Action = meant
	}
	for _, request := range s.Requests(typed) {
		a := answer(s, agent, request)
		if e.HostRequests = append(e.HostRequests, a); e.HostEffect.Weaker(a.Effect) {
			e.HostEffect = a.Effect
		}
	}
	return e, nil
}

func answer(s *opencode.Setup, agent *opencode.Agent, request policy.Request) Answer {
	decision := agent.Access.Decide(request)
	decider := s.Decider(agent, decision)
	a := Answer{request.Action, opencode.Shown(request.Resource), decision.Effect, ruleOf(s, decider), []*Rule{}, []*Rule{}}
	for i, r := range agent.Rules {
		switch {
		case r.Unknown && decision.Gate == policy.NoGate && i >= decision.Index && r.Reach().Contains(request):
			a.Unknown = append(a.Unknown, ruleOf(s, r))
		case r != decider && r.Contains(request):
			a.Overridden = append(a.Overridden, ruleOf(s, r))
		}
	}
	return a
}
