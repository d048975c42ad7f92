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
// denies at the end of a section, under ocvet's own key for their action. A global
// file always needs that, since any other key would reorder a project's.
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
	own := &finding.Fix{
		Title:  title,
		Edits:  section.In(p.Setup).AddAmongLast(denies...),
		Unsure: len(p.segmentsFor(section.Agent)) == 0, // it may have to declare the agent
	}
	switch {
	case own.Edits == nil || !p.IsGlobal(section.Layer):
		return withLastFallback(fix, own)
	case p.needsBothKeys(section, denies[0].Action):
		return withLastFallback(alongWith(fix, own), own)
	default:
		return own
	}
}

// needsBothKeys reports whether a global deny must also stand under its usual key, since V2 may be what runs.
func (p *Pass) needsBothKeys(section edit.Section, action string) bool {
	return p.Generation.MergesByKey && p.Guessed && p.IsGlobal(section.Layer) && isOwnKeyLostOnV2(action)
}

// isOwnKeyLostOnV2 reports whether V2 has another name for an action, which it gives only to the usual key.
func isOwnKeyLostOnV2(action string) bool { return opencode.V2.Action(action) != action }

// alongWith returns a fix and its fallbacks, each of which also makes the edits of another.
func alongWith(fix, other *finding.Fix) *finding.Fix {
	if fix == nil {
		return nil
	}
	return &finding.Fix{
		Title:    fix.Title + ", and repeat the deny under a key that no project can move on V1",
		Edits:    slices.Concat(fix.Edits, other.Edits),
		Unsure:   true,
		Fallback: alongWith(fix.Fallback, other),
	}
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
	isException := func(r *opencode.Rule) bool {
		return r.Layer == section.Layer && r.Effect != policy.Deny &&
			p.prover.Covers(scope, r.Scope) == policy.Yes && p.prover.Covers(r.Scope, scope) != policy.Yes
	}
	return slices.ContainsFunc(p.segmentsFor(section.Agent), func(s *segment) bool {
		return slices.ContainsFunc(s.overlapping(scope), isException)
	})
}
