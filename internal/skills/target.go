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

func (s *invocation) target() target {
	key, configs := s.Generation.RulesKey, s.Configs()
	for _, layer := range slices.Backward(configs) {
		if holder := layer.Doc.Root.Get(key); holder.Is(source.Array) || holder != nil && s.Generation.MergesByKey {
			return target{layer.Entry, layer, []string{fmt.Sprintf("%s has the top-level %q", layer.Entry.Name, key)}}
		}
	}
	for _, layer := range slices.Backward(configs) {
		if slices.Contains(workspace.ConfigNames, layer.Entry.Name) {
			return target{layer.Entry, layer, []string{fmt.Sprintf("no config has a top-level %q, and %s exists", key, layer.Entry.Name)}}
		}
	}
	return target{s.Tree().Child(s.ConfigDir, "opencode.jsonc"), nil, []string{"there is no config, so disable creates opencode.jsonc"}}
}
