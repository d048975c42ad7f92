package skills

import (
	"math/rand/v2"
	"testing"

	"ocvet/fixes"
	"ocvet/internal/hosttest"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/scramble"
	"ocvet/internal/workspace"
)

var configs = map[*opencode.Generation][]string{
	opencode.V2: {
		`{}`, `{"model": "{env:MODEL}", "snapshots": {env:FLAG}}`, `{"permission": {"bash": "ask"}}`,
		`{"permissions": [{"action": "shell", "resource": "{env:MODEL}", "effect": "ask"}], "share": "disabled"}`,
		`{"permissions": [{"action": "skill", "resource": "*", "effect": "ask"}, {"action": "skill", "resource": "pdf", "effect": "allow"}]}`,
	},
	opencode.V1: {
		`{}`, `{"model": "{env:MODEL}"}`, `{"permission": "ask"}`, `{"permission": {"bash": "ask"}}`, `{"permission": {"skill": "allow", "bash": "ask"}}`,
		`{"permission": {"skill": {"*": "allow"}}}`, `{"permission": {"*": "ask", "skill": {"pdf": "allow", "other": "deny"}}}`,
	},
}

func TestDisableThenEnableGivesTheSameBytes(t *testing.T) {
	const name = ".config/opencode/opencode.jsonc"
	m := (&hosttest.Case{Env: map[string]string{"MODEL": "a/b", "FLAG": "true"}, Files: map[string]string{
		".config/opencode/skills/pdf/SKILL.md":  "---\nname: pdf\n---\n",
		".config/opencode/skills/docs/SKILL.md": "---\nname: docs\n---\n",
	}}).LayOut(t)
	writer, seeds := &fixes.Writer{StateDir: m.Path("state")}, 240
	if testing.Short() {
		seeds = 24
	}
	for seed := range seeds {
		rng, generation := rand.New(rand.NewPCG(uint64(seed), 2)), []*opencode.Generation{opencode.V2, opencode.V1}[seed%2]
		original := scramble.JSON(rng, configs[generation][rng.IntN(len(configs[generation]))])
		m.Write(t, name, original)
		load := func() *opencode.Setup {
			tree, site, err := workspace.OpenMachine(m.Cwd, m.Getenv)
			hosttest.Must(t, err)
			return opencode.NewLoader(tree).Load(site, opencode.Choice{Generation: generation})
		}
		ids := []string{"pdf", "docs"}[:1+rng.IntN(2)]
		for _, id := range ids {
			if d := Disable(load(), Query{ID: id, Effect: policy.Deny}, writer); !d.OK || !d.Changed {
				t.Fatalf("seed %d: disable %s: %+v in\n%s", seed, id, d.Error, original)
			}
		}
		rng.Shuffle(len(ids), func(i, j int) { ids[i], ids[j] = ids[j], ids[i] })
		for _, id := range ids {
			if e := Enable(load(), Query{ID: id}, writer); !e.OK || !e.Changed {
				t.Fatalf("seed %d: enable %s: %+v in\n%s", seed, id, e.Error, original)
			}
		}
		if text := load().Layers[0].Doc.File.Text; text != original || len(load().Sidecar.Records) > 0 {
			t.Errorf("seed %d, %q:\n%q became\n%q", seed, ids, original, text)
		}
	}
}
