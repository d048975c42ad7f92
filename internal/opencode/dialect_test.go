package opencode_test

import (
	"slices"
	"testing"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

func TestGenerationsThatTheFilesLeaveOpen(t *testing.T) {
	v1, v2 := opencode.V1, opencode.V2
	for text, want := range map[string][]*opencode.Generation{
		`{}`:                                         {v2, v1},
		`{ "permission": "ask" }`:                    {v1, v2},
		`{ "compaction": { "prune": true } }`:        {v1, v2},
		`{ "server": { "port": 4000 } }`:             {v1, v2},
		`{ "experimental": { "todo": true } }`:       {v2},
		`{ "permission": "ask", "update": "auto" }`:  {v2, v1},
		`{ "permission": "ask", "permissions": [] }`: {v2},
	} {
		s := load(t, nil, map[string]string{globalConfig: text})
		if got := s.Loader().OpenGenerations(s.SearchPath); !slices.Equal(got, want) || s.Generation != want[0] {
			t.Errorf("%s is read as %s and leaves open %s, want %s", text, s.Generation, got, want)
		}
	}
}

func TestAnActionWithAClosingStarIsThatActionOnV1(t *testing.T) {
	files := map[string]string{globalConfig: `{ "permission": { "bash *": "deny" } }`}
	if rule := load(t, opencode.V1, files).Top[0]; rule.Action != "bash" || !rule.Scope.Action.IsLiteral() {
		t.Errorf("V1 reads it as %s", rule)
	}
	if effect := effectOf(load(t, opencode.V2, files), "shell"); effect != policy.Allow {
		t.Errorf("V2 does not rename such a key, but the shell gets %s", effect)
	}
}
