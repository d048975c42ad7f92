package analyzers

import (
	"slices"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/policy"
	"ocvet/internal/source"
	"ocvet/internal/words"
)

// offerGuards replaces the advice, and adds a fix, if narrower rules close all the leaks.
func (p *Pass) offerGuards(f *finding.Finding, opener *opencode.Rule, leaks []leak) {
	requests := map[*opencode.Agent][]policy.Request{}
	var agents []*opencode.Agent
	for _, l := range leaks {
		if requests[l.Agent] == nil {
			agents = append(agents, l.Agent)
		}
		requests[l.Agent] = append(requests[l.Agent], l.Request)
	}
	var guards []string
	for _, agent := range agents {
		needed := p.search().Guards(agent, opener, requests[agent])
		if needed == nil {
			return
		}
		guards = append(guards, needed...)
	}
	guards = slices.Compact(slices.Sorted(slices.Values(guards)))
	f.Advice = "right after it, restrict " + words.Quoted(guards)
	f.Fix = restrictingFix(func(effect policy.Effect) []source.Edit {
		specs := make([]edit.Spec, len(guards))
		for i, guard := range guards {
			specs[i] = edit.Spec{Action: opener.Action, Resource: guard, Effect: effect}
		}
		return edit.After(opener, specs...)
	})
}

// delegationFix restricts delegation for the agent that a deny of edits is written for.
func (p *Pass) delegationFix(deny *opencode.Rule) *finding.Fix {
	if deny.Agent == "" {
		return nil
	}
	return restrictingFix(func(effect policy.Effect) []source.Edit {
		section := edit.Section{Layer: deny.Layer, Agent: deny.Agent}
		return section.Add(edit.Spec{Action: p.Generation.Subagent, Resource: "*", Effect: effect})
	})
}

// restrictingFix adds rules that ask or, where that would lift a deny, that deny.
func restrictingFix(add func(policy.Effect) []source.Edit) *finding.Fix {
	asks := add(policy.Ask)
	if asks == nil {
		return nil
	}
	denies := &finding.Fix{Title: "add rules that deny it", Edits: add(policy.Deny), Unsure: true}
	return &finding.Fix{Title: "add rules that ask about it", Edits: asks, Unsure: true, Fallback: denies}
}
