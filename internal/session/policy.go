package session

import (
	"fmt"

	"ocvet/internal/opencode"
	"ocvet/internal/settings"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// ReadPolicy reads a policy file, wherever it is.
func (o Opener) ReadPolicy(path string) (*settings.Settings, error) {
	file, err := workspace.ReadNamed(path, source.MaxFileSize>>20)
	if err != nil {
		return nil, fmt.Errorf("the policy %w", err)
	}
	return o.parser(file).Policy()
}

// ReadPolicyIn reads a policy file at a path from the root of a tree, which it never leaves.
func (o Opener) ReadPolicyIn(open Source, root, path string) (*settings.Settings, error) {
	tree, err := open(o.Environment, root)
	if err != nil {
		return nil, err
	}
	defer func() { _ = tree.Close() }() // it was only read
	file, err := tree.Read(tree.At(path))
	if err != nil {
		return nil, fmt.Errorf("the policy %s: %w", path, err)
	}
	return o.parser(file).Policy()
}

// Reading is the setups that a policy is judged on.
type Reading struct {
	Setups []*opencode.Setup
	// Unreadable are folders that could not be searched for more.
	Unreadable []*source.File
}

// ReadingFor finds the setups of a repository anew, so that none of its own settings narrows a policy.
func (s *Session) ReadingFor(policy *settings.Settings) Reading {
	tree := s.opener.withUnsaved(s.Tree.Fresh())
	reading := s.readingWith(tree, policy, policy.Globals)
	// The repository's own global folders are judged as well, never instead.
	if !policy.Exact && len(s.Settings.Globals) > 0 {
		reading.Setups = append(reading.Setups, s.readingWith(tree, policy, s.Settings.Globals).Setups...)
	}
	return reading
}

func (s *Session) readingWith(tree *workspace.Tree, policy *settings.Settings, globals []string) Reading {
	chosen := &settings.Settings{Dir: s.Settings.Dir, Host: policy.Host, Globals: globals, Exact: policy.Exact}
	own, missingGlobal := s.opener.Discover(tree, chosen)
	own.loadAll()
	if len(own.Setups) == 0 || missingGlobal != nil {
		own.Setups = append(own.Setups, own.defaults())
	}
	return Reading{Setups: own.Setups, Unreadable: own.Unreadable}
}
