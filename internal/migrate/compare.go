package migrate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/prove"
	"ocvet/internal/source"
)

// compare returns how the agents of a V2 setup differ from those of the stage on V1.
func (s *stage) compare(v2 *opencode.Setup) []remark {
	c := newCarrier(s, v2)
	var found []remark
	paired := map[*opencode.Agent]bool{}
	for _, agent := range v2.Agents {
		old := c.Counterpart(agent)
		paired[old] = true
		switch {
		case old == nil && !s.mixed():
			found = append(found, c.agentRemark(Looser, agent, "V2 loads the agent %q, and V1 did not"))
		case old != nil && c.concerns(old, agent):
			found = append(found, c.compareAgent(old, agent)...)
		}
	}
	for _, old := range s.v1.Agents {
		if !paired[old] {
			found = append(found, c.agentRemark(Stricter, old, "V2 does not load the agent %q"))
		}
	}
	found = joined(found, func(at source.Span) source.Span { return at })
	return slices.Concat(found, c.compareProviders(), c.doubts())
}

// compareProviders finds what comes of lists of providers in several files. On V1
// the last list replaces the others, while of V2's policies the first file's win.
func (c *carrier) compareProviders() []remark {
	if c.stage.mixed() {
		return nil
	}
	options := policy.DiffOptions{Actions: []string{opencode.UseProvider}}
	changes, _ := c.prover.Diff(c.V1.Host().Access, c.V2.Host().Access, options) // the patterns are names
	var found []remark
	for _, next := range changes {
		if next.Action != opencode.UseProvider {
			continue
		}
		old, now := c.V1.Decider(c.V1.Host(), next.Before), c.V2.Decider(c.V2.Host(), next.After)
		found = append(found, remark{
			kind: kindOf(next), subject: "provider", at: cmp.Or(old.At(), now.At(), c.stage.anyPlace()),
			request: opencode.Showable(next.Request, old, now), before: next.Before.Effect, after: next.After.Effect,
			message: "on V1 the last list of providers counted, and on V2 the first file's policies win",
			advice:  "keep the provider policies in one file",
		})
	}
	return found
}

func kindOf(found policy.Change) Kind {
	if found.Widens() {
		return Looser
	}
	return Stricter
}

func (c *carrier) agentRemark(kind Kind, agent *opencode.Agent, format string) remark {
	return remark{
		kind: kind, subject: "agent", at: cmp.Or(agent.At, c.stage.anyPlace()), request: agentRequest(agent.ID),
		message: fmt.Sprintf(format, agent.ID), advice: "ocvet check --host v2 shows what V2 makes of its file",
	}
}

func (c *carrier) compareAgent(old, now *opencode.Agent) []remark {
	restated := &opencode.Agent{Rules: c.Restate(c.baseline(old), c.Exactly)}
	restated.Access = prove.AccessOf(restated.Rules)
	changes, decided := c.changes(restated.Rules, now.Rules, now.Access.Gates)
	ignored := c.ignoredRules(old)
	var found []remark
	for _, next := range changes {
		difference := c.ruleRemark(next, now)
		if rule := causeAmong(ignored, next); rule != nil {
			difference.at = rule.Layer.Doc.File.Start()
			difference.message = listWasIgnored
		}
		found = append(found, difference)
	}
	found = plainest(append(found, c.compareFullPaths(old, now)...))
	if !decided {
		found = append(found, remark{
			kind: Unproven, subject: "rule", at: c.stage.anyPlace(), agents: []string{now.ID}, breaksProof: true,
			message: "the patterns are too tangled to compare", advice: "use fewer wildcards in each",
		})
	}
	if escape, unasked := c.ShellOutside(prove.AgentPair{V1: restated, V2: now}); unasked {
		found = append(found, c.shellRemark(escape, now))
	}
	if old.Mode != now.Mode {
		found = append(found, c.modeRemark(old, now))
	}
	return found
}

// compareFullPaths finds the rules that let more through only because of where this project is.
func (c *carrier) compareFullPaths(old, now *opencode.Agent) []remark {
	var found []remark
	for _, rule := range old.Rules {
		if !opencode.IsFileAction(rule.Action) || rule.Effect == policy.Deny {
			continue
		}
		for _, file := range c.NewlyMatched(rule.Scope.Resource.String()) {
			request := policy.Request{Action: rule.Action, Resource: file.V2}
			before := old.Access.Decide(policy.Request{Action: rule.Action, Resource: file.V1}).Effect
			if after := now.Access.Decide(request).Effect; after.Weaker(before) {
				found = append(found, remark{
					kind: Looser, subject: "rule", at: rule.At(), agents: []string{now.ID},
					request: opencode.Showable(request, rule), before: before, after: after,
					message: "V2 sees a path outside the project in full, where this also matches a folder above the project",
					advice:  "start the pattern with a folder of the project, not with a wildcard",
				})
			}
		}
	}
	return found
}

// plainest keeps one of the requests that show a difference: if it can, one
// that the default rules for .env files have no part in.
func plainest(remarks []remark) []remark {
	type identity struct {
		at              source.Span
		kind            Kind
		action, message string
	}
	var kept []remark
	known := map[identity]int{}
	for _, next := range remarks {
		id := identity{at: next.at, kind: next.kind, action: next.request.Action, message: next.message}
		switch at, seen := known[id]; {
		case !seen:
			known[id] = len(kept)
			kept = append(kept, next)
		case strings.Contains(kept[at].request.Resource, ".env"):
			kept[at] = next
		}
	}
	return kept
}

func (c *carrier) ruleRemark(found change, agent *opencode.Agent) remark {
	result := remark{
		kind: kindOf(found.Change), subject: "rule", agents: []string{agent.ID}, breaksProof: found.Widens(),
		at:      cmp.Or(found.old.At(), found.now.At(), c.stage.anyPlace()),
		request: opencode.Showable(found.Request, found.old, found.now),
		before:  found.Before.Effect, after: found.After.Effect,
	}
	if found.Widens() && !isWritten(found.old) && !c.mayAdd(found.old, agent.ID) {
		result.breaksProof = false
		result.advice = leftToGlobalConfig
	}
	var blamed *opencode.Rule
	blamed, result.message = c.cause(found, agent.ID)
	result.at = cmp.Or(blamed.At(), result.at)
	return result
}

func (c *carrier) shellRemark(found policy.Change, now *opencode.Agent) remark {
	// It is one difference, however many rules allow such commands.
	c.firstShellAllow = cmp.Or(c.firstShellAllow, c.V2.Decider(now, found.After).At(), c.stage.anyPlace())
	program, _, _ := strings.Cut(found.Resource, " ")
	return remark{
		kind: Looser, subject: "rule", at: c.firstShellAllow, agents: []string{now.ID},
		request: found.Request, before: found.Before.Effect, after: found.After.Effect,
		message: "V2 does not apply external_directory to the arguments of cat, rm, cp, mv, mkdir, touch, chmod and chown",
		advice: fmt.Sprintf("V2 has no rule for that. Accept it, or restrict each such command whatever its paths, "+
			`as in: ocvet %s shell "%s *"`, found.Before.Effect, program),
	}
}

func (c *carrier) modeRemark(old, now *opencode.Agent) remark {
	found := c.agentRemark(Stricter, now, "V2 makes %q a primary agent, which no other can call")
	if now.Mode != opencode.Primary {
		found = c.agentRemark(Manual, now, "V2 gives %q another mode")
	}
	found.advice = fmt.Sprintf("set its mode to %s", old.Mode)
	return found
}
