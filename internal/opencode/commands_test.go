package opencode_test

import (
	"slices"
	"testing"

	"ocvet/internal/opencode"
)

func TestCommands(t *testing.T) {
	files := map[string]string{
		globalConfig: `{ "command": {
			"ship": { "template": "Old." },
			"test": { "template": "Test." }
		} }`,
		"project/.opencode/commands/ship.md":  "New.",
		"project/.opencode/commands/git/a.md": "---\nname: renamed\n---\nCommit.",
	}
	for generation, want := range map[*opencode.Generation][]string{
		opencode.V1: {"ship in ship.md", "test in opencode.json", "renamed in a.md"},
		opencode.V2: {"ship in ship.md", "test in opencode.json", "git/a in a.md"},
	} {
		var got []string
		for _, command := range load(t, generation, files).Commands() {
			got = append(got, command.Name+" in "+command.Layer.Entry.Name)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s has the commands %q, want %q", generation, got, want)
		}
	}
}
