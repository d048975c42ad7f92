package session

import (
	"cmp"

	"ocvet/internal/history"
	"ocvet/internal/opencode"
	"ocvet/internal/settings"
	"ocvet/internal/workspace"
)

// Live opens what OpenCode would load, started in the working folder. It reads no settings.
func (o Opener) Live() (*Session, error) { return o.openMachine(o.LiveTarget()) }

func (o Opener) openMachine(target Target) (*Session, error) {
	tree, path, err := workspace.OpenMachine(target.Root, o.hostVariable)
	if err != nil {
		return nil, err
	}
	if o.Global != nil {
		path.Globals = []workspace.Entry{workspace.At(o.Global.Dir())}
	}
	s := &Session{Target: target, Tree: o.withUnsaved(tree), Settings: &settings.Settings{}, opener: o}
	s.loader = opencode.NewLoader(s.Tree)
	s.choice = o.choose(nil)
	if o.Host == nil {
		s.Installed = FindInstalled(o.Environment)
		s.choice = s.Installed.Choice
	}
	s.loadMachine(s.withUsedProjects(path))
	return s, nil
}

func (s *Session) loadMachine(path *workspace.SearchPath) {
	setup := s.load(path)
	history.LoadApprovals(setup)
	s.Setups = []*opencode.Setup{setup}
}

// hostVariable reads OpenCode's environment, without the variable that would put another global folder first.
func (o Opener) hostVariable(name string) string {
	if o.Global != nil && name == "OPENCODE_CONFIG_DIR" {
		return ""
	}
	return o.Getenv(name)
}

func (o Opener) openLive(target Target) (*Session, error) {
	s, err := o.openMachine(target)
	if err != nil {
		return nil, err
	}
	return s, s.readLiveSettings()
}

// readLiveSettings takes the rule levels, exclusions and assertions of the
// repository that OpenCode is started in.
func (s *Session) readLiveSettings() error {
	path := s.Setups[0].SearchPath
	chosen, err := s.opener.settingsOnDisk(cmp.Or(path.Worktree, path.Dir))
	s.Settings = cmp.Or(chosen, &settings.Settings{})
	return cmp.Or(err, s.Settings.CheckTools(s.Setups))
}
