package analyzers

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ocvet/internal/intent"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/source"
)

// This file works out whether a rule really misses a request that it was meant for.

// matchesNoRealRequest reports whether a rule's pattern is of a kind that OpenCode never asks about.
// Such a rule neither opens nor restricts anything, and unmatchable-pattern says so.
func (p *Pass) matchesNoRealRequest(r *opencode.Rule) bool {
	return p.IsUnseenPath(r) || isForFilesUnderGrep(r, r.Resource) || isNotOneCommand(p, r, r.Resource)
}

// fallsShort reports whether an effect is weaker than a meant restriction, or stops what was meant to be allowed.
func fallsShort(effect, meant policy.Effect) bool {
	return effect.Weaker(meant) || meant == policy.Allow && effect.Restricts()
}

// firstMiss returns a request that the rule was meant for, and that gets another effect.
func firstMiss(p *Pass, r *opencode.Rule, reading intent.Reading) (policy.Request, policy.Effect, bool) {
	judge := misses
	if reading.Outside != "" {
		judge = missesOutside
	}
	for _, meant := range reading.Meant {
		scope := p.Scope(reading.Action, source.ReplacePlaceholders(cmp.Or(reading.Outside, meant), "x"))
		plainest := scope.Sample()
		if reading.Has(intent.Statement) { // whose sample is no command
			plainest = scope.Example()
		}
		effect, missed := judge(p, r, plainest)
		if !missed || reading.Has(intent.NoArguments) && isBareOnPurpose(p, r, plainest) {
			continue
		}
		for _, example := range scope.Examples() { // of which the sample is the last
			if same, alsoMissed := judge(p, r, example); alsoMissed && same == effect {
				return example, effect, true
			}
		}
	}
	return policy.Request{}, policy.Unknown, false
}

// misses returns the effect of a request, and whether that is for want of the
// rule. One that a later rule or a policy decides would get it anyway.
func misses(p *Pass, r *opencode.Rule, request policy.Request) (policy.Effect, bool) {
	agent := p.agentOf(r.Agent)
	decision := p.prover.Decide(agent.Access, request)
	missed := fallsShort(decision.Effect, r.Effect) && decision.Gate == policy.NoGate &&
		decision.Index < slices.Index(agent.Rules, r)
	return decision.Effect, missed
}

// missesOutside is misses for a path that the host rewrites, after it has asked external_directory.
func missesOutside(p *Pass, r *opencode.Rule, request policy.Request) (policy.Effect, bool) {
	asked := p.Requests(request)
	outside, _ := p.decide(p.agentOf(r.Agent), asked[0])
	// Another rule may show that the path is a folder, which OpenCode asks about by its own name.
	folder := p.Requests(policy.Request{Action: opencode.OutsideAction, Resource: request.Resource})
	asFolder, decider := p.decide(p.agentOf(r.Agent), folder[0])
	if decider != nil && strings.Contains(decider.Resource, path.Base(request.Resource)+"/") {
		outside = asFolder
	}
	effect, missed := misses(p, r, asked[len(asked)-1])
	if r.Effect.Restricts() && effect.Weaker(outside) {
		return outside, missed && outside.Weaker(r.Effect)
	}
	return effect, missed
}

// isBareOnPurpose reports whether a rule for a bare command follows one for that
// same command with arguments, which shows that the difference is meant. Any allow
// with arguments shows that for a command which would otherwise wait for input, and so
// does a restriction of a pager or an editor beside it.
func isBareOnPurpose(p *Pass, r *opencode.Rule, withArguments policy.Request) bool {
	_, decider := p.decide(p.agentOf(r.Agent), withArguments)
	showsIntent := func(other *opencode.Rule) bool {
		allowsOneUse := other.Effect == policy.Allow && strings.HasPrefix(other.Resource, r.Resource+" ")
		stopsFullScreen := other.Effect.Restricts() && strings.HasSuffix(other.Resource, "*") &&
			intent.TakesOverScreen(commandOf(other))
		return other.Agent == r.Agent && (allowsOneUse || stopsFullScreen)
	}
	return decider != nil && strings.HasPrefix(decider.Resource, r.Resource) ||
		intent.WaitsForAPerson(r.Resource) && slices.ContainsFunc(r.Layer.Rules, showsIntent)
}
