// Package settings reads .ocvet.jsonc, and policy files, which have the same form.
package settings

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"ocvet/internal/finding"
	"ocvet/internal/inventory"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/prove/routes"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// FileName is the settings file, at the root of a repository.
const FileName = ".ocvet.jsonc"

// Settings are the choices of one repository. The zero value is the defaults.
type Settings struct {
	// Name is what messages call the file.
	Name string
	// Dir is the folder that paths start from.
	Dir string
	// Host is nil for auto.
	Host    *opencode.Generation
	HostAt  source.Span
	Exclude []string
	Globals []string
	// Exact is set if Globals are all the global folders. No file sets it.
	Exact bool
	// Levels holds the level of each rule that is given one. Of the Overrides, the last that matches wins.
	Levels     map[string]finding.Level
	Overrides  []Override
	Assertions []Assertion
	// Approve admits only some inventory entries of the kinds that it has.
	Approve map[inventory.Kind]*Approval
	// RequirePinned admits only entries whose code is pinned to a version.
	RequirePinned bool

	customTools []customTool
}

// Approval holds the patterns for the values of one kind of inventory entry.
type Approval struct {
	Patterns []string
	At       source.Span
}

// Override gives rules other levels in the files that one of its globs matches.
type Override struct {
	Paths  []string
	Levels map[string]finding.Level
}

// Assertion demands that all the requests its patterns match get one of its effects.
type Assertion struct {
	// Agents is empty for all agents.
	Agents           []string
	Action, Resource string
	Effects          []policy.Effect
	Reason           string
	// Accept holds the kinds of route that it lets pass: its own, and those of its file.
	Accept []routes.Kind
	At     source.Span
}

// Accepted returns the kinds of route that any of the assertions lets pass.
func (s *Settings) Accepted() []routes.Kind {
	var kinds []routes.Kind
	for _, assertion := range s.Assertions {
		kinds = UniteKinds(kinds, assertion.Accept)
	}
	return kinds
}

// UniteKinds returns each kind of route that either list has, in the usual order.
func UniteKinds(a, b []routes.Kind) []routes.Kind {
	return slices.DeleteFunc(slices.Clone(routes.Kinds), func(kind routes.Kind) bool {
		return !slices.Contains(a, kind) && !slices.Contains(b, kind)
	})
}

// LevelAt returns the level that a rule is given in the file at an absolute path, or zero if it keeps its own.
func (s *Settings) LevelAt(ruleID, path string) finding.Level {
	for _, override := range slices.Backward(s.Overrides) {
		if level, has := override.Levels[ruleID]; has && s.matches(override.Paths, path) {
			return level
		}
	}
	return s.Levels[ruleID]
}

// IsOff reports whether a rule is off in every file.
func (s *Settings) IsOff(ruleID string) bool {
	switchesOn := func(override Override) bool { return override.Levels[ruleID] > finding.Off }
	return s.Levels[ruleID] == finding.Off && !slices.ContainsFunc(s.Overrides, switchesOn)
}

// Excluded reports whether an absolute path, or a folder above it, is left out.
func (s *Settings) Excluded(path string) bool { return s.matches(s.Exclude, path) }

// matches reports whether one of the globs matches an absolute path, or a folder above it.
func (s *Settings) matches(globs []string, path string) bool {
	if len(globs) == 0 {
		return false
	}
	relative, inside := workspace.Relative(s.Dir, path)
	if !inside || relative == "." {
		return false
	}
	relative = filepath.ToSlash(relative)
	return slices.ContainsFunc(globs, func(glob string) bool {
		glob = strings.Trim(strings.TrimPrefix(glob, "./"), "/")
		return doublestar.MatchUnvalidated(glob+"/**", relative) || doublestar.MatchUnvalidated(glob, relative)
	})
}
