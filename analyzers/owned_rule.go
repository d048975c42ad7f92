package analyzers

import (
	"slices"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/policy"
)

// removeOwned is enable's removal of an owned rule and its record, or nil if the
// rule is not owned. Unless it is safe, the rule's own requests may change.
func (p *Pass) removeOwned(r *opencode.Rule, safe bool) *finding.Fix {
	if edit.OriginOf(p.Setup, r) == edit.NotOwned {
		return nil
	}
	fix := finding.Removal(r, "remove the rule that disable wrote")
	if fix.Safe = safe; !safe {
		fix.Exempt = []*policy.Scope{r.Scope}
	}
	anotherMarked := slices.ContainsFunc(p.blockers[r.ResourceNode.Text], func(other *opencode.Rule) bool {
		return other != r && other.Effect == r.Effect && edit.OriginOf(p.Setup, other) == edit.ByMarker
	})
	if record := edit.RecordOf(p.Setup, r); record != nil && !anotherMarked {
		fix.Title, fix.Edits = fix.Title+", and its record", append(fix.Edits, p.Sidecar.Drop(record)...)
	}
	return fix
}
