package analyzers

import (
	"slices"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
)

// removeOwned is enable's removal of an owned rule and its record, or nil if the
// rule is not owned. The guard lets it pass only if no decision changes.
func (p *Pass) removeOwned(r *opencode.Rule) *finding.Fix {
	if !edit.IsOwned(p.Setup, r) {
		return nil
	}
	fix := finding.Removal(r, "remove the rule that disable wrote")
	fix.Safe = true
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
