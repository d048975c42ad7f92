package opencode_test

import (
	"path/filepath"
	"slices"
	"testing"

	"ocvet/internal/hosttest"
	"ocvet/internal/opencode"
)

func TestFilesWhereOpenCodeDoesNotLook(t *testing.T) {
	const deny = `{"permission": {"bash": "deny"}}`
	c := &hosttest.Case{Git: []string{"project"}, Files: map[string]string{
		"project/.opencodeignore":               "secrets/",
		"project/opencode.local.json":           deny,
		"project/.opencode/agnets/review.md":    "Review.",
		"project/.opencode/_agents/retired.md":  "Review.",
		"project/.opencode/prompts/review.md":   "Review.",
		"project/.opencode/settings.local.json": deny,
		"project/.opencode/agents.json":         `{"a plugin's": "own data"}`,
	}}
	setup := c.LayOut(t).Load(t, opencode.V2)

	var got []string
	for _, file := range setup.OverlookedFiles() {
		got = append(got, filepath.Join(file.Meant, file.File.Name))
	}
	for config := range opencode.FactsOf[*opencode.UnreadConfig](setup) {
		got = append(got, config.Name)
	}
	want := []string{
		filepath.Join("agents", "review.md"), ".opencodeignore", "settings.local.json", "opencode.local.json",
	}
	if !slices.Equal(got, want) {
		t.Errorf("overlooked %q, want %q", got, want)
	}
}
