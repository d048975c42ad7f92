// Package session opens the setups of a repository, a revision or this machine,
// with the settings and the generation that apply to them.
package session

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"ocvet/internal/opencode"
	"ocvet/internal/settings"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// Session is the setups of one tree.
type Session struct {
	Tree     *workspace.Tree
	Settings *settings.Settings
	Setups   []*opencode.Setup
	// Unreadable are folders that could not be searched for setups.
	Unreadable []*source.File
	// Installed is set if the installed OpenCode was asked for its version.
	Installed *Installed

	layout *workspace.Discovery
	loader *opencode.Loader
	choice opencode.Choice
}

// Opener holds what the command line says about every view.
type Opener struct {
	// Host is nil for auto.
	Host *opencode.Generation
	// RuleIDs are the rules that settings may name.
	RuleIDs []string
}

// Source opens the tree of a folder: on the disk, or in a revision.
type Source func(dir string) (*workspace.Tree, error)

// Repo opens the repo view of a folder.
func (o Opener) Repo(dir string) (*Session, error) {
	tree, chosen, err := o.Read(workspace.OpenFolder, dir)
	if err != nil {
		return nil, err
	}
	v, err := o.Discover(tree, chosen)
	if err != nil {
		return nil, err
	}
	return v.Load(), nil
}

// Read opens a tree, and reads the settings at its root or else at its git root.
func (o Opener) Read(open Source, dir string) (*workspace.Tree, *settings.Settings, error) {
	tree, err := open(dir)
	if err != nil {
		return nil, nil, err
	}
	chosen, err := o.settingsIn(tree)
	if top := workspace.GitRoot(tree.Root); chosen == nil && err == nil && top != "" && top != tree.Root {
		chosen, err = o.settingsAt(open, top, tree.OnDisk())
	}
	return tree, cmp.Or(chosen, &settings.Settings{Dir: tree.Root}), err
}

func (o Opener) settingsAt(open Source, dir string, onDisk bool) (*settings.Settings, error) {
	if onDisk && workspace.At(filepath.Join(dir, settings.FileName)).Kind == workspace.Missing {
		return nil, nil
	}
	tree, err := open(dir)
	if err != nil {
		return nil, err
	}
	chosen, err := o.settingsIn(tree)
	return chosen, errors.Join(err, tree.Close())
}

func (o Opener) settingsIn(tree *workspace.Tree) (*settings.Settings, error) {
	entry := tree.At(settings.FileName)
	if entry.Kind == workspace.Missing || entry.Kind == workspace.Ignored {
		return nil, nil
	}
	file, err := tree.Read(entry)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", workspace.FromHere(entry.Path), err)
	}
	chosen, err := settings.Parse(file, o.RuleIDs)
	if err == nil {
		chosen.Dir = tree.Root
	}
	return chosen, err
}

// Discover finds the sites of a tree, but does not load them yet.
func (o Opener) Discover(tree *workspace.Tree, chosen *settings.Settings) (*Session, error) {
	hints := workspace.Hints{Exact: chosen.Exact, Excluded: chosen.Excluded}
	for _, dir := range chosen.Globals {
		hints.Globals = append(hints.Globals, filepath.Join(chosen.Dir, dir))
	}
	layout, err := workspace.Discover(tree, hints)
	v := &Session{Tree: tree, Settings: chosen, layout: layout, loader: opencode.NewLoader(tree), choice: o.choose(chosen)}
	for _, dir := range layout.Unreadable {
		v.Unreadable = append(v.Unreadable, tree.Stub(dir))
	}
	return v, err
}

func (o Opener) choose(chosen *settings.Settings) opencode.Choice {
	switch {
	case o.Host != nil:
		return opencode.Choice{Generation: o.Host, Why: "set by --host"}
	case chosen.Host != nil:
		return opencode.Choice{Generation: chosen.Host, Why: "set in the settings"}
	default:
		return opencode.Choice{}
	}
}

// Load builds the setup of each site.
func (v *Session) Load() *Session {
	for _, site := range v.layout.Sites {
		v.Setups = append(v.Setups, v.load(site))
	}
	return v
}

func (v *Session) load(site *workspace.SearchPath) *opencode.Setup {
	return v.loader.Load(site, v.choice)
}

// Defaults returns the setup of OpenCode with no files at all.
func (v *Session) Defaults() *opencode.Setup { return v.load(v.layout.DefaultSite()) }

// Live opens what OpenCode would load, started in the working folder.
func (o Opener) Live() (*Session, error) {
	start, err := workspace.WorkingFolder()
	if err != nil {
		return nil, err
	}
	tree, site, err := workspace.OpenMachine(start, os.Getenv)
	if err != nil {
		return nil, err
	}
	v := &Session{Tree: tree, Settings: &settings.Settings{}, loader: opencode.NewLoader(tree)}
	if v.choice = o.choose(v.Settings); o.Host == nil {
		v.Installed = FindInstalled()
		v.choice = v.Installed.Choice
	}
	v.Setups = []*opencode.Setup{v.load(site)}
	return v, nil
}

// LiveWithSettings is Live with the rule levels, exclusions and assertions of
// the repository that it is started in.
func (o Opener) LiveWithSettings() (*Session, error) {
	v, err := o.Live()
	if err != nil {
		return nil, err
	}
	site := v.Setups[0].SearchPath
	chosen, err := o.settingsAt(workspace.OpenFolder, cmp.Or(site.Worktree, site.Dir), true)
	v.Settings = cmp.Or(chosen, v.Settings)
	return v, err
}
