package routes

import (
	"strings"

	"ocvet/internal/lazy"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// Named returns requests that allow rules name outright: what an agent that
// can be called may do, and the last operand of an allowed command. A route may
// exist for one of them when there is none for the restriction at large.
func (s *Search) Named(agent *opencode.Agent, action string) []policy.Request {
	var requests []policy.Request
	for _, other := range append(s.Reachable(agent), agent) {
		key := namedKey{rules: other.Access.Rules, action: action}
		named := lazy.Remember(s.named, key, func() []policy.Request { return s.namedBy(other, action) })
		requests = append(requests, named...)
	}
	return requests
}

type namedKey struct {
	rules  *policy.List
	action string
}

func (s *Search) namedBy(agent *opencode.Agent, action string) []policy.Request {
	requests := s.writtenAllows(agent, action)
	if action == s.setup.Generation.Shell {
		return requests
	}
	for _, allow := range s.actorOf(agent).shell.allows {
		operand := allow.head[strings.LastIndex(allow.head, " ")+1:]
		isAddress := strings.Contains(operand, "://")
		if operand == allow.head || !strings.ContainsAny(operand, "./") || isAddress != (action == fetchAction) {
			continue
		}
		if strings.HasSuffix(operand, "/") {
			operand += anyFile
		}
		requests = append(requests, policy.Request{Action: action, Resource: operand})
	}
	return requests
}

// writtenAllows returns an example for each allow that a file has for an action.
func (s *Search) writtenAllows(agent *opencode.Agent, action string) []policy.Request {
	var requests []policy.Request
	for _, allow := range s.allowsFor(agent, action) {
		if allow.rule.Plain() {
			examples := s.Examples(action, allow.pattern)
			requests = append(requests, examples[:min(len(examples), 1)]...)
		}
	}
	return requests
}
