package edit

import (
	"path/filepath"
	"slices"
	"strings"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
	"ocvet/registry"
)

// Origin is the evidence that ocvet or the plugin wrote a rule.
type Origin string

// The origins.
const (
	NotOwned  Origin = ""
	ByMarker  Origin = "marker"
	BySidecar Origin = "sidecar"
)

// Blocks reports whether the rule is a top-level deny or ask that names one
// skill: the only kind that enable removes.
func Blocks(r *opencode.Rule) bool {
	return r.Plain() && r.Agent == "" && r.Layer.IsConfig && (r.Form == opencode.Listed || r.Form == opencode.Keyed) &&
		r.ResourceNode != nil && r.ResourceNode.Text != "*" && r.Effect.Restricts() && r.Scope.Action.Match(opencode.SkillAction)
}

// BlocksSkills reports whether the rule denies skills by a wildcard.
func BlocksSkills(r *opencode.Rule) bool {
	return r.Form != opencode.BuiltIn && r.Form != opencode.Policy && r.Effect == policy.Deny && !r.Scope.Resource.IsLiteral() && r.Scope.Action.Match(opencode.SkillAction) &&
		(r.Scope.Action.IsLiteral() || r.Resource == "*")
}

// OriginOf says how a rule is known to be owned: by its marker, else by a record
// in the sidecar beside its file.
func OriginOf(s *opencode.Setup, r *opencode.Rule) Origin {
	if !Blocks(r) {
		return NotOwned
	}
	if _, marked := r.Marker(); marked {
		return ByMarker
	}
	if RecordOf(s, r) != nil {
		return BySidecar
	}
	return NotOwned
}

// RecordOf returns the sidecar's record of a rule, or nil.
func RecordOf(s *opencode.Setup, r *opencode.Rule) *registry.Record {
	if Blocks(r) && r.Layer.Folder == s.ConfigDir.Path {
		if record := s.Sidecar.Record(r.ResourceNode.Text); record != nil && record.Effect == r.Effect && mayBeIn(s, record, r.Layer) {
			return record
		}
	}
	return nil
}

// mayBeIn reports whether a record names a file, or one that it was renamed from.
func mayBeIn(s *opencode.Setup, record *registry.Record, layer *opencode.Layer) bool {
	return record.FileName == layer.Entry.Name || record.FileName == filepath.Base(layer.Entry.Real) || !strings.Contains(record.FileName, ".json") ||
		slices.Contains(workspace.ConfigNames, record.FileName) && s.Config(record.FileName) == nil
}

// Blockers returns, by skill, the rules of the global folder that block it by name.
func Blockers(s *opencode.Setup) map[string][]*opencode.Rule {
	blockers := map[string][]*opencode.Rule{}
	for _, layer := range s.Configs() {
		for _, r := range layer.Rules {
			if Blocks(r) {
				blockers[r.ResourceNode.Text] = append(blockers[r.ResourceNode.Text], r)
			}
		}
	}
	return blockers
}

// StaleRecords returns the records whose rule is gone. One counts only if its
// file was found, parsed and can be seen whole.
func StaleRecords(s *opencode.Setup) []*registry.Record {
	var stale []*registry.Record
	if len(s.Sidecar.Records) == 0 {
		return nil
	}
	blockers, mistyped := Blockers(s), map[string]bool{}
	for _, layer := range s.Configs() {
		for _, n := range layer.Rejected() {
			mistyped[n.Get("resource").Str()], mistyped[n.Name()] = true, true
		}
	}
	doubtful := slices.ContainsFunc(s.Top, func(r *opencode.Rule) bool {
		return !r.Plain() && (r.ActionNode == nil || r.ActionNode.Substituted || r.Scope.Action.Match(opencode.SkillAction))
	})
	for i, record := range s.Sidecar.Records {
		layer := s.Config(record.FileName)
		if layer != nil && layer.Doc.Root.Is(source.Object) && len(layer.Doc.Actions) == 0 && !doubtful && blockers[record.ID] == nil && !mistyped[record.ID] {
			stale = append(stale, &s.Sidecar.Records[i])
		}
	}
	return stale
}

// Untouchable returns the parts of a file that no fix may edit: its policies,
// and the wildcards that block skills.
func Untouchable(l *opencode.Layer) []source.Span {
	var parts []source.Span
	for _, policies := range []*source.Node{l.Doc.Root.Get("policies"), l.Doc.Root.Get("experimental", "policies")} {
		if policies != nil {
			parts = append(parts, policies.Extent())
		}
	}
	for _, r := range l.Rules {
		if BlocksSkills(r) {
			parts = append(parts, r.At())
		}
	}
	return parts
}
