package migrate

import (
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// stage is a setup that must be right by itself: the global folder alone, or a
// project on top of it. What it lacks is added to its own files.
type stage struct {
	// v1 and asIs are the old files as each generation reads them.
	v1, asIs *opencode.Setup
	// migrated holds the config folders that are V2's already.
	migrated map[string]bool
	// pending is set if the stage has anything to migrate.
	pending bool
	// left is what still differs in its rules and agents once the plan is made.
	left []remark
	// answers are shared by all stages.
	answers *answers
}

func newStage(v1, asIs *opencode.Setup, shared *answers) *stage {
	s := &stage{v1: v1, asIs: asIs, migrated: map[string]bool{}, answers: shared}
	for _, layer := range v1.Layers {
		if layer.IsConfig() && hasRuleList(layer.Doc.Root) {
			s.migrated[layer.Folder] = true
		}
	}
	return s
}

// hasRuleList reports whether a config or an agent has V2's key for rules.
func hasRuleList(holder *source.Node) bool {
	return holder.Get(opencode.V2.RulesKey).Is(source.Array) ||
		slices.ContainsFunc(holder.Get("agents").Entries(), hasRuleList)
}

// mixed reports whether some of the stage's files are V2's already, as a global
// folder is when the turn of a project comes.
func (s *stage) mixed() bool { return len(s.migrated) > 0 }

// isMigrated reports whether a file is V2's already.
func (s *stage) isMigrated(layer *opencode.Layer) bool {
	return s.migrated[layer.Folder] || s.mixed() && !layer.IsConfig() && hasV2AgentKey(layer.Doc.Root)
}

func hasV2AgentKey(frontmatter *source.Node) bool {
	has := func(key string) bool { return frontmatter.Get(key) != nil }
	return hasRuleList(frontmatter) || slices.ContainsFunc([]string{"request", "system", "disabled"}, has)
}

func (s *stage) isGlobal() bool { return len(s.v1.SearchPath.Projects) == 0 }

// depth is greater for a stage than for those that it is stacked on.
func (s *stage) depth() int { return len(s.v1.SearchPath.Projects) }

// ownFolders returns the config folders that no outer stage reads, earliest first.
func (s *stage) ownFolders() []workspace.Entry {
	start, known := s.v1.SearchPath.Start()
	if !known {
		return s.v1.SearchPath.Globals
	}
	return []workspace.Entry{start, s.v1.Tree().Child(start, ".opencode")}
}

func (s *stage) owns(layer *opencode.Layer) bool {
	return slices.ContainsFunc(s.ownFolders(), func(dir workspace.Entry) bool { return dir.Path == layer.Folder })
}

func (s *stage) hasMigratedFolder() bool {
	return slices.ContainsFunc(s.ownFolders(), func(dir workspace.Entry) bool { return s.migrated[dir.Path] })
}

// mendable reports whether rules may be added for the stage. They may not for a
// start in the home or the global folder, where they would reach every project,
// or for one shell's variables, which they would make permanent.
func (s *stage) mendable() bool {
	if hasVariables(s.v1.SearchPath) {
		return false
	}
	if s.isGlobal() || !s.v1.Live() {
		return true
	}
	search := s.v1.SearchPath
	aboveHome := workspace.Holds(search.Dir, search.Home)
	inGlobal := workspace.Holds(search.Globals[0].Real, search.Dir)
	return !aboveHome && !inGlobal
}

// anyPlace is where to point when no line is responsible: the last config, or else any file.
func (s *stage) anyPlace() source.Span {
	var at source.Span
	for _, layer := range s.v1.Layers {
		if layer.Doc.File.Real != "" && (layer.IsConfig() || at.File == nil) {
			at = layer.Doc.File.Start()
		}
	}
	return at
}
