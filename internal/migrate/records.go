package migrate

import (
	"path/filepath"
	"strings"

	"ocvet/fixes"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/prove"
	"ocvet/internal/source"
)

// recordChanges keeps the records of disable in step with their rules, whose
// skill may have a new id and whose file a new name.
func (m *migration) recordChanges() []fixes.Change {
	var changes []fixes.Change
	for _, s := range m.stages {
		if !s.pending || !s.isGlobal() || len(s.v1.Sidecar.Records) == 0 {
			continue
		}
		old := s.v1.Sidecar.File
		if text, ok := source.Apply(old.Text, m.recordEdits(s)); ok && text != old.Text && !old.Template {
			changes = append(changes, fixes.Change{Old: old, New: text})
		}
	}
	return changes
}

func (m *migration) recordEdits(s *stage) []source.Edit {
	crossing := prove.Across(s.v1, s.asIs)
	var edits []source.Edit
	for _, rule := range s.v1.Top {
		record := edit.RecordOf(s.v1, rule)
		f := m.converted[rule.Item.File.Real]
		if record == nil || f == nil {
			continue
		}
		if id, loads := crossing.SkillOnV2(record.ID); loads {
			edits = append(edits, source.SetText(record.Node.Get("id"), id)...)
		}
		if path := record.Node.Get("file"); path.Is(source.String) && record.FileName == oldConfigName {
			name := filepath.Base(f.destination().path)
			edits = append(edits, source.SetText(path, strings.TrimSuffix(path.Text, oldConfigName)+name)...)
		}
	}
	return edits
}
