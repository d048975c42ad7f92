package opencode_test

import (
	"testing"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

func TestWindowsMatchesWithoutRegardToCase(t *testing.T) {
	files := map[string]string{globalConfig: `{ "permission": { "bash": { "Remove-Item *": "deny" } } }`}
	for _, generation := range []*opencode.Generation{opencode.V1, opencode.V2} {
		here := load(t, generation, files)
		windows := opencode.NewLoader(here.Tree()).AsOnWindows().Load(here.SearchPath, here.Choice)
		for request, want := range map[policy.Request]policy.Effect{
			{Action: generation.Shell, Resource: "remove-ITEM notes.txt"}: policy.Deny,
			{Action: "read", Resource: "app/.ENV"}:                        policy.Ask,
			{Action: "read", Resource: "README.md"}:                       policy.Allow,
		} {
			if got := windows.Agent("build").Access.Decide(request).Effect; got != want {
				t.Errorf("%s: %s gets %s, want %s", generation, request, got, want)
			}
		}
	}
}
