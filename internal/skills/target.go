package skills

import (
	"fmt"
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// target is the config that disable writes.
type target struct {
	entry workspace.Entry
	// layer is nil if the file is not there yet.
	layer *opencode.Layer
	notes []string
}

const noGlobalFolder = "the repository has no global folder"

// target picks the global config that has the rules, else one that exists.
func (s *invocation) target() target {
	key := s.Generation.RulesKey
	configs := s.Configs()
	for _, layer := range slices.Backward(configs) {
		if holder := layer.Doc.Root.Get(key); holder.Is(source.Array) || holder != nil && s.Generation.MergesByKey {
			return existing(layer, fmt.Sprintf("%s has the top-level %q", layer.Entry.Name, key))
		}
	}
	for _, layer := range slices.Backward(configs) {
		if slices.Contains(workspace.ConfigNames, layer.Entry.Name) {
			return existing(layer, fmt.Sprintf("no config has a top-level %q, and %s exists", key, layer.Entry.Name))
		}
	}
	return target{
		entry: s.Tree().Child(s.ConfigDir, "opencode.jsonc"),
		notes: []string{"there is no config, so disable creates opencode.jsonc"},
	}
}

func existing(layer *opencode.Layer, why string) target {
	return target{entry: layer.Entry, layer: layer, notes: []string{why}}
}
