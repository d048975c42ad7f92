package opencode_test

import (
	"path/filepath"
	"slices"
	"testing"

	"ocvet/internal/hosttest"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/workspace"
)

const (
	skillA = ".config/opencode/skills/a/SKILL.md"
	skillB = ".config/opencode/skills/b/SKILL.md"
)

// fleet is a global folder with three projects on it, of which only the first has a rule.
type fleet struct {
	hosttest.Machine
	tree   *workspace.Tree
	setups []*opencode.Setup
}

func openFleet(t *testing.T) fleet {
	t.Helper()
	machine := (&hosttest.Case{Files: map[string]string{
		globalConfig:                  `{ "permission": { "bash": "{file:effect.txt}" } }`,
		".config/opencode/effect.txt": "ask",
		skillA:                        "---\nname: a\ndescription: First.\n---\n",
		skillB:                        "---\nname: b\ndescription: Second.\n---\n",
		"one/opencode.json":           `{ "permission": { "webfetch": "deny" } }`,
		"two/opencode.json":           `{ "username": "two" }`,
		"three/opencode.json":         `{}`,
	}}).LayOut(t)
	tree, err := workspace.Environment{}.OpenFolder(machine.Home)
	hosttest.Must(t, err)
	f := fleet{Machine: machine, tree: tree}
	loader := opencode.NewLoader(tree)
	for _, project := range []string{"one", "two", "three"} {
		search := &workspace.SearchPath{
			Home:     workspace.RepoHome,
			Globals:  []workspace.Entry{tree.At(filepath.Dir(globalConfig))},
			Projects: []workspace.Entry{tree.At(project)},
		}
		f.setups = append(f.setups, loader.Load(search, opencode.Choice{Generation: opencode.V2}))
	}
	return f
}

func (f fleet) reload(name, text string) []*opencode.Setup {
	path := f.Path(name)
	return opencode.ReloadChanged(f.setups, f.tree.With(map[string]string{path: text}), []string{path})
}

func effectOf(s *opencode.Setup, action string) policy.Effect {
	return s.Agent("build").Access.Decide(policy.Request{Action: action, Resource: "x"}).Effect
}

func TestSetupsWithTheSameRulesShareAgentsAndSkills(t *testing.T) {
	setups := openFleet(t).setups
	if setups[1].Agent("build") != setups[2].Agent("build") || setups[0].Skills != setups[2].Skills {
		t.Error("the same agents or skills were built twice")
	}
	if effectOf(setups[0], "webfetch") != policy.Deny || effectOf(setups[1], "webfetch") != policy.Allow {
		t.Error("one project's rule does not hold for it alone")
	}
}

func TestReloadKeepsWhatDidNotChange(t *testing.T) {
	f := openFleet(t)
	after := f.reload("two/opencode.json", `{ "permission": { "edit": "deny" } }`)
	if effectOf(after[1], "edit") != policy.Deny {
		t.Error("the edit has no effect")
	}
	if after[0] != f.setups[0] || after[2] != f.setups[2] || after[1].Layers[0] != f.setups[1].Layers[0] {
		t.Error("something that did not change was read again")
	}
}

func TestReloadFollowsPlaceholdersAndNewFiles(t *testing.T) {
	f := openFleet(t)
	for _, s := range f.reload(".config/opencode/effect.txt", "deny") {
		if effectOf(s, "shell") != policy.Deny {
			t.Error("the new value of a {file:} has no effect")
		}
	}
	after := f.reload("three/opencode.jsonc", `{ "permission": { "edit": "ask" } }`)
	if effectOf(after[2], "edit") != policy.Ask {
		t.Error("the new file has no effect")
	}
}

func TestReloadReadsOnlyTheSkillThatChanged(t *testing.T) {
	f := openFleet(t)
	before := f.setups[0].Skills
	after := f.reload(skillB, "---\nname: b\ndescription: Changed.\n---\n")[0].Skills
	if after.ByID("b").Description != "Changed." || !slices.Contains(after.Skills, before.ByID("a")) {
		t.Errorf("the skills are now %+v and %+v", after.ByID("a"), after.ByID("b"))
	}
}
