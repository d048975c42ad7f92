package session

import (
	"fmt"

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
