package opencode

import (
	"slices"

	"ocvet/internal/policy"
)

// OutsideAction is the action of a request to use a folder outside the project.
const OutsideAction = "external_directory"

// Requests returns what OpenCode really asks when an agent does what was typed:
// it splits a shell line into commands, and rewrites a path. Some shell lines
// make no request at all, so use EffectOf to learn what happens.
func (s *Setup) Requests(typed policy.Request) []policy.Request {
	switch {
	case typed.Action == s.Generation.Shell && isPlainCommand(typed.Resource):
		return []policy.Request{typed}
	case typed.Action == s.Generation.Shell:
		return s.shellRequests(s.Generation.splitLine(typed.Resource))
	case IsFileAction(typed.Action):
		path := s.Generation.openedPath(s, typed.Resource)
		request := policy.Request{Action: typed.Action, Resource: s.Generation.fileResource(s, path)}
		return append(s.outside(path, kindOf(typed.Resource)), request)
	case typed.Action == OutsideAction:
		return []policy.Request{folderRequest(s.Absolute(typed.Resource))}
	default:
		return []policy.Request{typed}
	}
}

func (s *Setup) shellRequests(parts shellParts) []policy.Request {
	var requests []policy.Request
	for _, operand := range parts.paths {
		requests = append(requests, s.outside(s.Absolute(operand.path), operand.kind)...)
	}
	slices.SortStableFunc(parts.commands, func(a, b commandText) int { return a.start - b.start })
	for _, command := range parts.commands {
		requests = append(requests, policy.Request{Action: s.Generation.Shell, Resource: command.text})
	}
	return withoutRepeats(requests)
}

func withoutRepeats(requests []policy.Request) []policy.Request {
	if len(requests) < 2 {
		return requests
	}
	seen := map[policy.Request]bool{}
	return slices.DeleteFunc(requests, func(request policy.Request) bool {
		repeated := seen[request]
		seen[request] = true
		return repeated
	})
}

// Refuses reports whether OpenCode rejects a shell line unasked, because it cannot take it apart.
func (s *Setup) Refuses(typed policy.Request) bool {
	return typed.Action == s.Generation.Shell && s.Generation.splitLine(typed.Resource).refused
}

// EffectOf returns what happens when the agent does what was typed: the
// strictest effect among its requests.
func (s *Setup) EffectOf(agent *Agent, typed policy.Request) policy.Effect {
	requests := s.Requests(typed)
	effect := policy.Allow
	for _, request := range requests {
		decided := agent.Access.Decide(request).Effect
		if effect.Weaker(decided) {
			effect = decided
		}
	}
	ownRequest := slices.ContainsFunc(requests, func(r policy.Request) bool { return r.Action == typed.Action })
	if !ownRequest && (!agent.Offered(typed.Action) || s.Refuses(typed)) {
		return policy.Deny
	}
	return effect
}
