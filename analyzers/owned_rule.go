package analyzers

import (
	"fmt"
	"slices"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/registry"
)

// removeOwned is enable's removal of an owned rule and its record, or nil if the
// rule is not owned. Unless it is safe, the rule's own requests may change.
func (p *Pass) removeOwned(r *opencode.Rule, safe bool) *finding.Fix {
	if !edit.IsOwned(p.Setup, r) {
		return nil
	}
	fix := finding.Removal(r, "remove the rule that disable wrote")
	fix.Safe = safe
	needsRecord := func(other *opencode.Rule) bool {
		return other != r && other.Effect == r.Effect && edit.OriginOf(p.Setup, other) == edit.ByMarker
	}
	record := edit.RecordOf(p.Setup, r)
	if record != nil && !slices.ContainsFunc(p.blockers[r.ResourceNode.Text], needsRecord) {
		fix.Title += ", and its record"
		fix.Edits = append(fix.Edits, p.Sidecar.Drop(record)...)
	}
	return fix
}

// renameOwned adds the rule that disable would write for a skill which an owned
// rule names wrongly, or returns nil if the rule is not owned. That rule stays,
// since the other generation or another project may know a skill by its name.
func (p *Pass) renameOwned(r *opencode.Rule, skill *registry.Skill) *finding.Fix {
	if !edit.IsOwned(p.Setup, r) {
		return nil
	}
	title := fmt.Sprintf("disable %q as well", skill.ID)
	spec := edit.Spec{Action: opencode.SkillAction, Resource: skill.ID, Effect: r.Effect, Comment: registry.Marker}
	last := &finding.Fix{Title: title, Edits: edit.Section{Layer: r.Layer}.AddLast(spec), Unsure: true}
	return &finding.Fix{Title: title, Edits: edit.After(r, spec), Unsure: true, Fallback: last}
}
