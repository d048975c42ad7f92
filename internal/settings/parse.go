package settings

import (
	"fmt"
	"path/filepath"

	"ocvet/internal/finding"
	"ocvet/internal/inventory"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/prove/routes"
	"ocvet/internal/source"
)

// Parser reads one settings or policy file.
type Parser struct {
	File *source.File
	// Name is what an error calls the file.
	Name string
	// RuleIDs are the rules that the file may name.
	RuleIDs []string
}

// Error is a mistake in a settings or policy file.
type Error struct {
	At    source.Span
	Cause string
	name  string
}

func (e *Error) Error() string {
	at := e.At.Position()
	return fmt.Sprintf("%s:%d:%d: %s", e.name, at.Line, at.Column, e.Cause)
}

func (p Parser) mistake(at source.Span, format string, args ...any) error {
	return &Error{At: at, Cause: fmt.Sprintf(format, args...), name: p.Name}
}

// Settings reads the file as a repository's settings.
func (p Parser) Settings() (*Settings, error) {
	doc := source.ParseJSONC(p.File, source.Substitutions{})
	if err := p.validate(doc); err != nil {
		return nil, err
	}
	root := doc.Root
	s := &Settings{
		Name:          p.Name,
		Dir:           filepath.Dir(p.File.Path),
		Host:          opencode.Named(root.Get("host").Str()),
		Exclude:       texts[string](root.Get("exclude")),
		Globals:       texts[string](root.Get("global")),
		Levels:        readLevels(root.Get("rules")),
		Approve:       readApprovals(root.Get("approve")),
		RequirePinned: root.Get("requirePinned").IsTrue(),
	}
	if s.Host != nil {
		s.HostAt = root.Get("host").Span
	}
	for _, override := range root.Get("overrides").Elements() {
		s.Overrides = append(s.Overrides, Override{
			Paths:  texts[string](override.Get("paths")),
			Levels: readLevels(override.Get("rules")),
		})
	}
	for _, assertion := range root.Get("assert").Elements() {
		s.Assertions = append(s.Assertions, readAssertion(assertion, root))
	}
	return s, p.readActions(root, s)
}

// Policy reads the file as a policy, which must demand something.
func (p Parser) Policy() (*Settings, error) {
	s, err := p.Settings()
	if err != nil {
		return nil, err
	}
	if len(s.Assertions) == 0 && len(s.Approve) == 0 && !s.RequirePinned {
		return nil, p.mistake(p.File.Start(), `a policy must demand something: "assert", "approve" or "requirePinned"`)
	}
	return s, nil
}

func readLevels(rules *source.Node) map[string]finding.Level {
	levels := map[string]finding.Level{}
	for _, level := range rules.Entries() {
		levels[level.Name()] = finding.ParseLevel(level.Text)
	}
	return levels
}

func readApprovals(approve *source.Node) map[inventory.Kind]*Approval {
	approvals := map[inventory.Kind]*Approval{}
	for _, list := range approve.Entries() {
		approvals[inventory.Kind(list.Name())] = &Approval{Patterns: texts[string](list), At: list.Head()}
	}
	return approvals
}

func readAssertion(n, file *source.Node) Assertion {
	return Assertion{
		Agents:   texts[string](n.Get("agents")),
		Action:   n.Get("action").Text,
		Resource: n.Get("resource").Text,
		Effects:  texts[policy.Effect](n.Get("effect")),
		Reason:   n.Get("reason").Str(),
		Accept:   UniteKinds(readAccepted(n.Get("accept")), readAccepted(file.Get("accept"))),
		At:       n.Span,
	}
}

func readAccepted(accept *source.Node) []routes.Kind {
	if accept.Str() == "all" {
		return routes.Kinds
	}
	return texts[routes.Kind](accept)
}

// texts reads a list of strings, or one string. It is nil only if the key is absent.
func texts[T ~string](n *source.Node) []T {
	if n == nil {
		return nil
	}
	all := []T{}
	for item := range n.All() {
		if item.Is(source.String) {
			all = append(all, T(item.Text))
		}
	}
	return all
}
