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
	specs := func(effect policy.Effect) []edit.Spec {
		specs := make([]edit.Spec, len(guards))
		for i, guard := range guards {
			specs[i] = edit.Spec{Action: p.Generation.Shell, Resource: guard, Effect: effect}
		}
		return specs
	}
	sections := restrictedSections(opener, leaks)
	if sections == nil {
		f.Advice = "right after it, restrict " + words.Quoted(guards)
		f.Fix = restrictingFix(func(effect policy.Effect) []source.Edit { return edit.After(opener, specs(effect)...) })
		f.Fix = p.orUnderOwnKey(f.Fix, edit.SectionOf(opener), specs(policy.Deny)...)
		return
	}
	f.Advice = "in the rules of each restricted agent, restrict " + words.Quoted(guards)
	f.Fix = restrictingFix(func(effect policy.Effect) []source.Edit { return p.addToEach(sections, specs(effect)) })
}

// restrictedSections returns where the restrictions are written, if a top-level
// allow opens only some agents' own. Guards there leave the other agents alone.
func restrictedSections(opener *opencode.Rule, leaks []leak) []edit.Section {
	isTopLevel := func(l leak) bool { return l.Rule.Agent == "" }
	if opener.Agent != "" || slices.ContainsFunc(leaks, isTopLevel) {
		return nil
	}
	var sections []edit.Section
	for _, l := range leaks {
		if !slices.ContainsFunc(sections, func(s edit.Section) bool { return s.Agent == l.Rule.Agent }) {
			sections = append(sections, edit.SectionOf(l.Rule))
		}
	}
	return sections
}

// addToEach returns no edits unless every section has a place for the rules.
func (p *Pass) addToEach(sections []edit.Section, specs []edit.Spec) []source.Edit {
	var all []source.Edit
	for _, section := range sections {
		edits := section.In(p.Setup).AddAfterAll(specs...)
		if edits == nil {
			return nil
		}
		all = append(all, edits...)
	}
	return all
}

// delegationFix restricts delegation for the agent that a deny of edits is
// written for. The agent's own rules on delegation still come later, and win.
func (p *Pass) delegationFix(agent *opencode.Agent, deny *opencode.Rule) *finding.Fix {
	if deny.Agent == "" {
		return nil
	}
	first := slices.IndexFunc(agent.Own, func(rule *opencode.Rule) bool { return rule.Action == p.Generation.Subagent })
	return restrictingFix(func(effect policy.Effect) []source.Edit {
		all := edit.Spec{Action: p.Generation.Subagent, Resource: "*", Effect: effect}
		if first >= 0 {
			return edit.Before(agent.Own[first], all)
		}
		return edit.SectionOf(deny).Add(all)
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
