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
	if !r.Plain() || r.Agent != "" || !r.Layer.IsConfig() || r.Form == opencode.Policy || r.ResourceNode == nil {
		return false
	}
	return r.ResourceNode.Text != everything && r.Effect.Restricts() && r.Scope.Action.Match(opencode.SkillAction)
}

// BlocksSkills reports whether the rule denies skills by a wildcard.
func BlocksSkills(r *opencode.Rule) bool {
	if r.Form == opencode.BuiltIn || r.Form == opencode.Policy || r.Effect != policy.Deny {
		return false
	}
	// A wildcard action with a narrow pattern is about something else, such as files.
	isForSkills := r.Scope.Action.IsLiteral() || r.Resource == everything
	return isForSkills && !r.Scope.Resource.IsLiteral() && r.Scope.Action.Match(opencode.SkillAction)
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

// IsOwned reports whether ocvet or the plugin wrote a rule.
func IsOwned(s *opencode.Setup, r *opencode.Rule) bool { return OriginOf(s, r) != NotOwned }

// RecordOf returns the sidecar's record of a rule, or nil.
func RecordOf(s *opencode.Setup, r *opencode.Rule) *registry.Record {
	if !Blocks(r) || r.Layer.Folder != s.ConfigDir.Path {
		return nil
	}
	record := s.Sidecar.Record(r.ResourceNode.Text)
	if record == nil || record.Effect != r.Effect || !mayBeIn(s, record, r.Layer) {
		return nil
	}
	return record
}

// mayBeIn reports whether a record names a file, none, or one that it was renamed from.
func mayBeIn(s *opencode.Setup, record *registry.Record, layer *opencode.Layer) bool {
	name := record.FileName
	namesIt := name == layer.Entry.Name || name == filepath.Base(layer.Entry.Real)
	namesNone := !strings.Contains(name, ".json")
	renamed := slices.Contains(workspace.ConfigNames, name) && s.Config(name) == nil
	return namesIt || namesNone || renamed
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
	if len(s.Sidecar.Records) == 0 || slices.ContainsFunc(s.Top, mayHideSkillRule) {
		return nil
	}
	blockers := Blockers(s)
	rejected := rejectedPatterns(s)
	var stale []*registry.Record
	for i, record := range s.Sidecar.Records {
		layer := s.Config(record.FileName)
		seenWhole := layer != nil && layer.Doc.Root.Is(source.Object) && len(layer.Doc.Actions) == 0
		if seenWhole && blockers[record.ID] == nil && !rejected[record.ID] {
			stale = append(stale, &s.Sidecar.Records[i])
		}
	}
	return stale
}

// mayHideSkillRule reports whether a rule's placeholder could make it one for any skill.
func mayHideSkillRule(r *opencode.Rule) bool {
	return !r.Plain() && (r.ActionNode == nil || r.ActionNode.Substituted || r.Scope.Action.Match(opencode.SkillAction))
}

// rejectedPatterns returns what the global configs' mistyped rules are about.
func rejectedPatterns(s *opencode.Setup) map[string]bool {
	patterns := map[string]bool{}
	for _, layer := range s.Configs() {
		for _, n := range layer.Rejected() {
			patterns[n.Get("resource").Str()] = true
			patterns[n.Name()] = true
		}
	}
	return patterns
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
