package session_test

import (
	"cmp"
	"slices"
	"testing"

	"ocvet/internal/hosttest"
	"ocvet/internal/opencode"
	"ocvet/internal/session"
	"ocvet/internal/workspace"
)

const skill = "---\nname: s\ndescription: d\n---\n"

func openerOn(m hosttest.Machine) session.Opener {
	return session.Opener{Environment: workspace.Environment{Dir: m.Cwd, Variables: m.Getenv}}
}

func openFor(t *testing.T, o session.Opener, path string) *session.Session {
	t.Helper()
	target, err := o.TargetFor(path)
	hosttest.Must(t, err)
	s, err := o.Open(target)
	hosttest.Must(t, err)
	return s
}

func reopen(t *testing.T, s *session.Session, unsaved map[string]string) *session.Session {
	t.Helper()
	s, err := s.Reopen(unsaved)
	hosttest.Must(t, err)
	return s
}

func TestUnsavedFilesComeAndGo(t *testing.T) {
	for view, dir := range map[string]string{"repo": "project/.opencode", "live": ".config/opencode"} {
		t.Run(view, func(t *testing.T) {
			m := (&hosttest.Case{Files: map[string]string{dir + "/opencode.json": "{}"}}).LayOut(t)
			s := openFor(t, openerOn(m), m.Path(dir+"/opencode.json"))
			s = reopen(t, s, map[string]string{
				m.Path(dir + "/opencode.json"):       `{"agents": {"edited": {}}}`,
				m.Path(dir + "/agents/team/new.md"):  "Helps.",
				m.Path(dir + "/skills/pdf/SKILL.md"): skill,
			})
			setup := s.Setups[0]
			if setup.Agent("edited") == nil || setup.Agent("team/new") == nil || setup.Skills.ByID("pdf") == nil {
				t.Errorf("with the unsaved text, the agents are %q", setup.AgentIDs())
			}
			setup = reopen(t, s, nil).Setups[0]
			if setup.Agent("edited") != nil || setup.Agent("team/new") != nil || setup.Skills.ByID("pdf") != nil {
				t.Errorf("without it, the agents are %q", setup.AgentIDs())
			}
		})
	}
}

func TestUnsavedTextMakesASetupAndItsSettings(t *testing.T) {
	m := (&hosttest.Case{Git: []string{"project"}}).LayOut(t)
	s := openFor(t, openerOn(m), "app/.opencode/opencode.json")
	if len(s.Setups) != 0 {
		t.Fatalf("an empty repository has %d setups", len(s.Setups))
	}
	s = reopen(t, s, map[string]string{
		m.Path("project/app/.opencode/opencode.json"): "{}",
		m.Path("project/.ocvet.jsonc"):                `{"host": "v1"}`,
	})
	if len(s.Setups) != 1 || s.Setups[0].Generation != opencode.V1 {
		t.Fatalf("the setups are %v", s.Setups)
	}
	if shown := s.Tree.Shown(s.Setups[0].SearchPath.Dir); shown != "app" {
		t.Errorf("the setup is shown as %q", shown)
	}
}

func TestARemovedFileIsNotLoaded(t *testing.T) {
	m := (&hosttest.Case{Files: map[string]string{"project/.opencode/agents/old.md": "Helps."}}).LayOut(t)
	s := openFor(t, openerOn(m), ".opencode/agents/old.md")
	after := opencode.Reload(s.Setups, s.Tree.Without(s.Target.Files...))
	if s.Setups[0].Agent("old") == nil || after[0].Agent("old") != nil {
		t.Errorf("the agents were %q and are %q", s.Setups[0].AgentIDs(), after[0].AgentIDs())
	}
}

func TestTargetForAFile(t *testing.T) {
	m := (&hosttest.Case{
		Git: []string{"dotfiles"},
		Files: map[string]string{
			".config/opencode/opencode.json": "{}",
			"dotfiles/opencode/agents/a.md":  "Helps.",
			"project/opencode.json":          "{}",
		},
		Links: map[string]string{".config/opencode/agents": "../../dotfiles/opencode/agents"},
	}).LayOut(t)
	tests := []struct {
		path, root, file string
		live             bool
	}{
		{path: ".config/opencode/opencode.json", root: ".config/opencode", live: true},
		{path: ".claude/skills/new/SKILL.md", root: ".config/opencode", live: true},
		{path: ".config/opencode/agents/a.md", root: "dotfiles", file: "dotfiles/opencode/agents/a.md"},
		{path: ".config/opencode/agents/new.md", root: "dotfiles", file: "dotfiles/opencode/agents/new.md"},
		{path: "project/.opencode/agents/new.md", root: "project"},
	}
	for _, test := range tests {
		got, err := openerOn(m).TargetFor(m.Path(test.path))
		hosttest.Must(t, err)
		files := []string{m.Path(cmp.Or(test.file, test.path))}
		if got.Root != m.Path(test.root) || got.Live != test.live || !slices.Equal(got.Files, files) {
			t.Errorf("%s: the target is %+v", test.path, got)
		}
	}
}

func TestTheCallerMayGoOnEditingItsUnsavedText(t *testing.T) {
	m := (&hosttest.Case{}).LayOut(t)
	config := m.Path("project/opencode.json")
	o := openerOn(m)
	o.Unsaved = map[string]string{config: "{}"}
	s := openFor(t, o, config)
	o.Unsaved[config] = `{"agents": {"edited": {}}}`
	if setup := reopen(t, s, o.Unsaved).Setups[0]; setup.Agent("edited") == nil {
		t.Errorf("the agents are %q", setup.AgentIDs())
	}
}

func TestReopeningKeepsWhatWasRead(t *testing.T) {
	const config = "project/.opencode/opencode.json"
	files := map[string]string{config: "{}", "project/.opencode/skills/pdf/SKILL.md": skill}
	m := (&hosttest.Case{Files: files}).LayOut(t)
	before := openFor(t, openerOn(m), m.Path(config))
	after := reopen(t, before, map[string]string{m.Path(config): `{"permissions": []}`})
	if before.Setups[0].Skills.ByID("pdf") != after.Setups[0].Skills.ByID("pdf") {
		t.Error("the skill was read again")
	}
}

func TestALinkedGlobalFolderOfAnyNameIsGlobal(t *testing.T) {
	m := (&hosttest.Case{
		Git:   []string{"dotfiles"},
		Files: map[string]string{"dotfiles/ai/agents/a.md": "Helps."},
		Links: map[string]string{".config/opencode": "../dotfiles/ai"},
	}).LayOut(t)
	if s := openFor(t, openerOn(m), m.Path(".config/opencode/agents/a.md")); s.Setups[0].Agent("a") == nil {
		t.Errorf("the agents are %q", s.Setups[0].AgentIDs())
	}
}
