// Package settings reads .ocvet.jsonc, and policy files, which have the same form.
package settings

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// FileName is the settings file, at the root of a repository.
const FileName = ".ocvet.jsonc"

// Settings are the choices of one repository. The zero value is the defaults.
type Settings struct {
	// Dir is the folder that paths start from.
	Dir string
	// Host is nil for auto.
	Host    *opencode.Generation
	Exclude []string
	Globals []string
	// Exact is set if Globals are all the global folders. Only a policy sets it.
	Exact      bool
	Levels     map[string]finding.Level
	Assertions []Assertion
}

// Assertion demands that all the requests its patterns match get one of its effects.
type Assertion struct {
	// Agents is empty for all agents.
	Agents           []string
	Action, Resource string
	Effects          []policy.Effect
	Reason           string
	At               source.Span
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
