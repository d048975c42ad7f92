package analyzers

import (
	"slices"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/policy"
	"ocvet/internal/words"
)

// orUnderOwnKey gives a fix, which may be nil, a last fallback on V1: to write
// denies at the end of a section, under ocvet's own key for their action. The guard
// lets that pass in a global file, where any other key would reorder a project's.
func (p *Pass) orUnderOwnKey(fix *finding.Fix, section edit.Section, denies ...edit.Spec) *finding.Fix {
	cannotGo := func(spec edit.Spec) bool { return spec.Effect != policy.Deny || overridesException(p, section, spec) }
	if !p.Generation.MergesByKey || len(denies) == 0 || slices.ContainsFunc(denies, cannotGo) {
		return fix
	}
	var patterns []string
	for _, spec := range denies {
		patterns = append(patterns, spec.Resource)
	}
	title := "deny " + denies[0].Action + " " + words.Quoted(patterns) + " after all other rules"
	if section.Agent != "" {
		title += " of " + section.Agent
	}
	return withLastFallback(fix, &finding.Fix{Title: title, Edits: section.AddLast(denies...), Unsure: true})
}

func withLastFallback(fix, fallback *finding.Fix) *finding.Fix {
	if fix == nil {
		return fallback
	}
	fix.Fallback = withLastFallback(fix.Fallback, fallback)
	return fix
}

// overridesException reports whether a deny at the end of a section would cover a narrower, weaker rule of it.
func overridesException(p *Pass, section edit.Section, deny edit.Spec) bool {
	scope := p.Scope(deny.Action, deny.Resource)
	return slices.ContainsFunc(section.Rules(), func(r *opencode.Rule) bool {
		return r.Effect != policy.Deny && r.MayOverlap(scope) &&
			p.prover.Covers(scope, r.Scope) == policy.Yes && p.prover.Covers(r.Scope, scope) != policy.Yes
	})
}
