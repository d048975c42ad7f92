package opencode

import (
	"slices"

	"ocvet/registry"
)

// This file says which files a setup is made of.

// Bare reports whether the setup has no file at all.
func (s *Setup) Bare() bool {
	if len(s.Layers) > 0 || s.FactCount() > 0 || len(s.Approvals) > 0 || s.Sidecar.Exists {
		return false
	}
	hasSkill := slices.ContainsFunc(s.Skills.Skills, func(skill *registry.Skill) bool { return skill.File != nil })
	return !hasSkill && len(s.sideFiles()) == 0
}

// Reads reports whether a file, given by its real path, is part of the setup.
func (s *Setup) Reads(path string) bool {
	return s.builtFrom(path) || slices.Contains(s.sideFiles(), path)
}

// sideFiles returns the real paths of the files that rules look at, though no rule or agent comes from them.
func (s *Setup) sideFiles() []string {
	var paths []string
	for _, private := range s.PrivateFiles() {
		paths = append(paths, private.At.File.Real)
	}
	for _, config := range s.TerminalConfigs() {
		paths = append(paths, config.Doc.File.Real)
	}
	for _, overlooked := range s.OverlookedFiles() {
		paths = append(paths, overlooked.File.Real)
	}
	for _, file := range append(s.FilesIn("plugin", "plugins", "tool", "tools"), s.Themes()...) {
		paths = append(paths, file.Real)
	}
	return paths
}

// builtFrom reports whether the text of a file, given by its real path, went into the setup.
func (s *Setup) builtFrom(path string) bool {
	return s.Sidecar.File.Real == path ||
		s.layersUse(path) ||
		slices.ContainsFunc(s.Facts, func(fact Fact) bool { return fact.Place().File.Real == path }) ||
		s.Skills.Reads(path)
}

// layersUse reports whether a file, given by its real path, is a layer or gives a placeholder its value.
func (s *Setup) layersUse(path string) bool {
	return slices.ContainsFunc(s.Layers, func(l *Layer) bool { return slices.Contains(l.origin.madeFrom, path) })
}

// Configs returns the config files of the global folder, earliest first.
func (s *Setup) Configs() []*Layer {
	return slices.DeleteFunc(slices.Clone(s.Layers), func(l *Layer) bool {
		return !l.IsConfig() || l.Folder != s.ConfigDir.Path
	})
}

// Config returns the config file of the global folder that has the name, or nil.
func (s *Setup) Config(name string) *Layer {
	for _, layer := range s.Configs() {
		if layer.Entry.Name == name {
			return layer
		}
	}
	return nil
}
