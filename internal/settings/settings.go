// Package settings reads .ocvet.jsonc, and policy files, which have the same form.
package settings

import (
	"fmt"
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

// Parse reads settings. ruleIDs are the rules that they may name.
func Parse(file *source.File, ruleIDs []string) (*Settings, error) {
	doc := source.ParseJSONC(file, source.Substitutions{})
	if doc.Err != nil {
		return nil, &Error{doc.Err.At, strings.TrimSuffix(doc.Err.Cause+"; "+doc.Err.Advice, "; ")}
	}
	if err := validate(doc.Root, ruleIDs); err != nil {
		return nil, err
	}
	root := doc.Root
	s := &Settings{
		Dir: filepath.Dir(file.Path), Host: opencode.Named(root.Get("host").Str()),
		Exclude: texts(root.Get("exclude")), Globals: texts(root.Get("global")), Levels: map[string]finding.Level{},
	}
	for _, level := range root.Get("rules").Entries() {
		s.Levels[level.Name()] = finding.ParseLevel(level.Text)
	}
	for _, n := range root.Get("assert").Elements() {
		a := Assertion{Agents: texts(n.Get("agents")), Action: n.Get("action").Text, Resource: n.Get("resource").Text, Reason: n.Get("reason").Str(), At: n.Span}
		for _, effect := range texts(n.Get("effect")) {
			a.Effects = append(a.Effects, policy.Effect(effect))
		}
		s.Assertions = append(s.Assertions, a)
	}
	return s, nil
}

// ReadPolicy reads a policy file, wherever it is.
func ReadPolicy(path string, ruleIDs []string) (*Settings, error) {
	file, err := workspace.ReadNamed(path, source.MaxFileSize>>20)
	if err != nil {
		return nil, fmt.Errorf("the policy %w", err)
	}
	return ParsePolicy(file, ruleIDs)
}

// ParsePolicy is Parse for a policy, which must assert something.
func ParsePolicy(file *source.File, ruleIDs []string) (*Settings, error) {
	s, err := Parse(file, ruleIDs)
	if err != nil {
		return nil, err
	}
	if len(s.Assertions) == 0 {
		return nil, &Error{file.Start(), `a policy needs at least one entry under "assert"`}
	}
	s.Exact = s.Globals != nil
	return s, nil
}

// texts reads a list of strings, or one string.
func texts(n *source.Node) []string {
	if n == nil {
		return nil
	}
	all := []string{}
	for item := range n.All() {
		if item.Is(source.String) {
			all = append(all, item.Text)
		}
	}
	return all
}

// Excluded reports whether an absolute path, or a folder above it, is left out.
func (s *Settings) Excluded(path string) bool {
	if len(s.Exclude) == 0 {
		return false
	}
	relative, inside := workspace.Relative(s.Dir, path)
	return inside && relative != "." && slices.ContainsFunc(s.Exclude, func(pattern string) bool {
		pattern = strings.Trim(strings.TrimPrefix(pattern, "./"), "/")
		return doublestar.MatchUnvalidated(pattern+"/**", filepath.ToSlash(relative)) || doublestar.MatchUnvalidated(pattern, filepath.ToSlash(relative))
	})
}

// Error is a mistake in a settings or policy file.
type Error struct {
	At    source.Span
	Cause string
}

func (e *Error) Error() string {
	at := e.At.Position()
	return fmt.Sprintf("%s:%d:%d: %s", workspace.FromHere(e.At.File.Path), at.Line, at.Column, e.Cause)
}
