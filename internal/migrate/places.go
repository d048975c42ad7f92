package migrate

import (
	"cmp"
	"path/filepath"
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/workspace"
)

// This file finds the file in which a stage's added rules go.

// editable returns the file of one of the plan's layers, or nil.
func (m *migration) editable(s *stage, layer *opencode.Layer) *file {
	if f := m.files[layer.Doc.File.Real]; f != nil || !s.isMigrated(layer) {
		return f
	}
	return m.open(layer)
}

// firstConfig returns the earliest config that can be edited, or else a new one.
func (m *migration) firstConfig(s *stage, now *opencode.Setup) *file {
	for _, layer := range now.Layers {
		if !layer.IsConfig() {
			continue
		}
		f := m.editable(s, layer)
		if f != nil {
			return f
		}
	}
	return m.create(s.newConfigFolder(now))
}

// lastConfig returns a config of the stage's own that V2 reads after all that the
// stage inherits for an agent or, given "", for the top level.
func (m *migration) lastConfig(s *stage, now *opencode.Setup, agentID string) *file {
	for _, layer := range slices.Backward(now.Layers) {
		speaks := agentID == "" && layer.IsConfig() || declares(layer, agentID)
		if speaks && !s.owns(layer) && !comesLast(s, layer) {
			break
		}
		if !s.owns(layer) || !layer.IsConfig() {
			continue
		}
		f := m.editable(s, layer)
		if f != nil {
			return f
		}
	}
	return m.create(s.newConfigFolder(now))
}

// comesLast reports whether no file of a project can follow a layer.
func comesLast(s *stage, layer *opencode.Layer) bool {
	return layer.Doc.File.Real == "" || layer.Folder == s.v1.SearchPath.System.Path
}

// newConfigFolder is .opencode if any such folder is in use, since V2 reads those last.
func (s *stage) newConfigFolder(now *opencode.Setup) workspace.Entry {
	folders := s.ownFolders()
	isHidden := func(layer *opencode.Layer) bool { return filepath.Base(layer.Folder) == ".opencode" }
	if !s.isGlobal() && slices.ContainsFunc(now.Layers, isHidden) {
		return folders[len(folders)-1]
	}
	return folders[0]
}

// lastAgentFiles returns the stage's own Markdown files that have the last word on their agent.
func (m *migration) lastAgentFiles(s *stage, now *opencode.Setup) map[string]*file {
	files := map[string]*file{}
	for _, layer := range now.Layers {
		if !s.owns(layer) || layer.IsConfig() {
			continue
		}
		for _, declared := range layer.Declarations {
			files[declared.ID] = cmp.Or(m.editable(s, layer), files[declared.ID])
		}
	}
	return files
}
