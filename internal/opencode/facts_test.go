package opencode_test

import (
	"testing"

	"ocvet/internal/hosttest"
	"ocvet/internal/opencode"
	"ocvet/internal/workspace"
)

func TestManagedPreferencesLeaveDecisionsUnknown(t *testing.T) {
	const profile = "Library/Managed Preferences/ai.opencode.managed.plist"
	machine := (&hosttest.Case{Files: map[string]string{profile: "bplist00"}}).LayOut(t)
	tree, search, err := workspace.OpenMachine(machine.Cwd, machine.Getenv)
	hosttest.Must(t, err)
	search.System = workspace.At(machine.Path("Library/Application Support/opencode"))
	for _, generation := range []*opencode.Generation{opencode.V1, opencode.V2} {
		gaps := opencode.NewLoader(tree).Load(search, opencode.Choice{Generation: generation}).Gaps()
		if len(gaps) != 1 || gaps[0].Place().File.Path != machine.Path(profile) {
			t.Errorf("%s has the gaps %v", generation, gaps)
		}
	}
}

func TestAutoAcceptCountsOnlyInAFileThatV2Reads(t *testing.T) {
	tests := []struct {
		generation *opencode.Generation
		text       string
		want       int
	}{
		{generation: opencode.V2, text: `{ "session": { "permissions": "autoaccept" } }`, want: 1},
		{generation: opencode.V2, text: `{ "session": { "permissions": "autoaccept" }, "mouse": "no" }`},
		{generation: opencode.V1, text: `{ "session": { "permissions": "autoaccept" } }`},
	}
	for _, test := range tests {
		s := load(t, test.generation, map[string]string{".config/opencode/cli.json": test.text})
		if len(s.Facts) != test.want || test.want > 0 && !opencode.ChangesAnswers(s.Facts[0]) {
			t.Errorf("%s on %s has the facts %v", test.generation, test.text, s.Facts)
		}
	}
}
