package session

import (
	"errors"
	"fmt"
	"path/filepath"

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

// settingsFor returns the defaults if there are no settings, or along with the error if they have a mistake.
func (o Opener) settingsFor(open Source, tree *workspace.Tree) (*settings.Settings, error) {
	chosen, err := o.settingsIn(tree)
	if chosen == nil && err == nil {
		chosen, err = o.settingsAbove(open, tree)
	}
	if chosen == nil {
		return &settings.Settings{Dir: tree.Root}, err
	}
	return chosen, err
}

// settingsAbove reads the settings at the git root above a tree, if there are any.
func (o Opener) settingsAbove(open Source, tree *workspace.Tree) (*settings.Settings, error) {
	repository := o.Repository(tree.Root)
	if repository == nil || repository.Top == tree.Root {
		return nil, nil
	}
	if tree.OnDisk() {
		return o.settingsOnDisk(repository.Top)
	}
	return o.settingsAt(open, repository.Top)
}

// settingsOnDisk spares opening a tree where there is no settings file.
func (o Opener) settingsOnDisk(dir string) (*settings.Settings, error) {
	path := filepath.Join(dir, settings.FileName)
	if _, unsaved := o.Unsaved[path]; !unsaved && workspace.At(path).Kind == workspace.Missing {
		return nil, nil
	}
	return o.settingsAt(Disk, dir)
}

func (o Opener) settingsAt(open Source, dir string) (*settings.Settings, error) {
	tree, err := o.openTree(open, dir)
	if err != nil {
		return nil, err
	}
	chosen, err := o.settingsIn(tree)
	return chosen, errors.Join(err, tree.Close())
}

// settingsIn returns nil if the tree's root has no settings.
func (o Opener) settingsIn(tree *workspace.Tree) (*settings.Settings, error) {
	entry := tree.At(settings.FileName)
	if entry.Kind == workspace.Missing || entry.Kind == workspace.Ignored {
		return nil, nil
	}
	file, err := tree.Read(entry)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", o.FromHere(entry.Path), err)
	}
	chosen, err := o.parser(file).Settings()
	if err != nil {
		return nil, err
	}
	chosen.Dir = tree.Root
	return chosen, nil
}

func (o Opener) parser(file *source.File) settings.Parser {
	return settings.Parser{File: file, Name: o.FromHere(file.Path), RuleIDs: o.RuleIDs}
}
