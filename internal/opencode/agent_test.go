package opencode_test

import (
	"slices"
	"testing"

	"ocvet/internal/hosttest"
	"ocvet/internal/opencode"
)

const globalConfig = ".config/opencode/opencode.json"

// load lays out files under a home folder and loads the live view of its project.
func load(t *testing.T, generation *opencode.Generation, files map[string]string) *opencode.Setup {
	t.Helper()
	return (&hosttest.Case{Files: files}).LayOut(t).Load(t, generation)
}

func TestSubagents(t *testing.T) {
	files := map[string]string{
		globalConfig: `{
			"agent": { "plain": {}, "helper": { "mode": "subagent", "hidden": true }, "explore": { "mode": "primary" } },
			"mode": { "old": { "mode": "subagent" } }
		}`,
		".config/opencode/agents/both.md": "---\nmode: all\n---\n",
	}
	callable := map[*opencode.Generation][]string{
		opencode.V2: {"both", "general", "helper"},
		opencode.V1: {
			"both", "build", "compaction", "explore", "general", "helper", "old", "plain", "plan", "summary", "title",
		},
	}
	for generation, want := range callable {
		var got []string
		for _, agent := range load(t, generation, files).Subagents() {
			got = append(got, agent.CalledAs())
		}
		slices.Sort(got)
		if !slices.Equal(got, want) {
			t.Errorf("%s can call %q, want %q", generation, got, want)
		}
	}
}

func TestSubagentDepth(t *testing.T) {
	const nested = `{ "experimental": { "subagent_depth": 3 } }`
	tests := []struct {
		global, project string
		onV1, onV2      int
	}{
		{global: `{}`, project: `{}`, onV1: 1, onV2: 1},
		{global: `{ "subagent_depth": 2 }`, project: `{}`, onV1: 2, onV2: 1},
		{global: nested, project: `{ "experimental": { "mcp_timeout": 5 } }`, onV1: 3, onV2: 3},
		{global: nested, project: `{ "experimental": { "todo": true } }`, onV1: 3, onV2: 1},
	}
	for _, test := range tests {
		files := map[string]string{globalConfig: test.global, "project/opencode.json": test.project}
		onV1 := load(t, opencode.V1, files).SubagentDepth
		onV2 := load(t, opencode.V2, files).SubagentDepth
		if onV1 != test.onV1 || onV2 != test.onV2 {
			t.Errorf("%+v: got %d on V1 and %d on V2", test, onV1, onV2)
		}
	}
}
