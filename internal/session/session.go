// Package session opens the setups of a repository, a revision or this machine,
// with the settings and the generation that apply to them.
package session

import (
	"maps"
	"path/filepath"
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/settings"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// Session is the setups of one tree, at one moment. It is not safe for concurrent use.
type Session struct {
	Target   Target
	Tree     *workspace.Tree
	Settings *settings.Settings
	Setups   []*opencode.Setup
	// Unreadable are folders that could not be searched for setups.
	Unreadable []*source.File
	// Installed is set if the installed OpenCode was asked for its version.
	Installed *Installed

	opener Opener
	// discovery is nil in the live view.
	discovery *workspace.Discovery
	loader    *opencode.Loader
	choice    opencode.Choice
}

// Open loads the setups of a target, with its settings.
func (o Opener) Open(target Target) (*Session, error) {
	o.Unsaved = maps.Clone(o.Unsaved) // Reopen compares it with later text
	if target.Live {
		return o.openLive(target)
	}
	tree, chosen, err := o.read(o.source(), target.Root)
	if err != nil {
		return nil, err
	}
	s, err := o.discover(tree, chosen)
	if err != nil {
		return nil, err
	}
	s.Target = target
	if target.Files != nil {
		s.discovery.TakeSamplesAsReal()
	}
	s.loadAll()
	return s, chosen.CheckTools(s.Setups)
}

func (o Opener) source() Source {
	if o.Source == nil {
		return Disk
	}
	return o.Source
}

func (s *Session) loadAll() {
	for _, path := range s.discovery.Paths {
		s.Setups = append(s.Setups, s.load(path))
	}
}

func (s *Session) load(path *workspace.SearchPath) *opencode.Setup {
	return s.loader.Load(path, s.choice)
}

// ToCheck returns the setups that load the target's files. Where there is no setup
// but something must still be reported, it returns OpenCode's defaults.
func (s *Session) ToCheck() []*opencode.Setup {
	if len(s.Setups) == 0 && (len(s.Settings.Assertions) > 0 || len(s.Unreadable) > 0) {
		return []*opencode.Setup{s.load(s.discovery.DefaultPath())}
	}
	return slices.DeleteFunc(slices.Clone(s.Setups), func(setup *opencode.Setup) bool { return !s.concerns(setup) })
}

func (s *Session) concerns(setup *opencode.Setup) bool {
	if s.Target.Covers(filepath.Join(s.Settings.Dir, settings.FileName)) {
		return !setup.Bare() || len(s.Settings.Assertions) > 0
	}
	return slices.ContainsFunc(s.Target.Files, setup.Reads)
}

// Borrows reports whether a file, given by its real path, is there only as part of a global
// folder from outside, or of a project above the folder that was asked for.
func (s *Session) Borrows(path string) bool {
	return s.Tree.Borrows(path) || s.opener.Global != nil && s.Target.Live && s.opener.Global.Holds(path)
}
