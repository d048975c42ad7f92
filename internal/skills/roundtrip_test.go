package skills

import (
	"math/rand/v2"
	"testing"

	"ocvet/fixes"
	"ocvet/internal/hosttest"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/scramble"
)

const configName = ".config/opencode/opencode.jsonc"

var configs = map[*opencode.Generation][]string{
	opencode.V2: {
		`{}`,
		`{"model": "{env:MODEL}", "snapshots": {env:FLAG}}`,
		`{"permission": {"bash": "ask"}}`,
		`{"permissions": [{"action": "shell", "resource": "{env:MODEL}", "effect": "ask"}], "share": "disabled"}`,
		`{"permissions": [{"action": "skill", "resource": "*", "effect": "ask"},
			{"action": "skill", "resource": "pdf", "effect": "allow"}]}`,
	},
	opencode.V1: {
		`{}`,
		`{"model": "{env:MODEL}"}`,
		`{"permission": "ask"}`,
		`{"permission": {"bash": "ask"}}`,
		`{"permission": {"skill": "allow", "bash": "ask"}}`,
		`{"permission": {"skill": {"*": "allow"}}}`,
		`{"permission": {"*": "ask", "skill": {"pdf": "allow", "other": "deny"}}}`,
	},
}

// machine is a scratch home with the skills pdf and docs.
type machine struct {
	hosttest.Machine
	t          *testing.T
	generation *opencode.Generation
	writer     *fixes.Writer
}

func newMachine(t *testing.T, generation *opencode.Generation, config string) machine {
	m := (&hosttest.Case{
		Env: map[string]string{"MODEL": "a/b", "FLAG": "true"},
		Files: map[string]string{
			configName:                              config,
			".config/opencode/skills/pdf/SKILL.md":  "---\nname: pdf\n---\n",
			".config/opencode/skills/docs/SKILL.md": "---\nname: docs\n---\n",
		},
	}).LayOut(t)
	return machine{Machine: m, t: t, generation: generation, writer: &fixes.Writer{StateDir: m.Path("state")}}
}

func (m machine) load() *opencode.Setup { return m.Load(m.t, m.generation) }

func TestDisableThenEnableGivesTheSameBytes(t *testing.T) {
	seeds := 240
	if testing.Short() {
		seeds = 24
	}
	for seed := range seeds {
		rng := rand.New(rand.NewPCG(uint64(seed), 2))
		generation := scramble.Pick(rng, opencode.V1, opencode.V2)
		original := scramble.JSON(rng, scramble.Pick(rng, configs[generation]...))
		m := newMachine(t, generation, original)
		ids := []string{"pdf", "docs"}[:1+rng.IntN(2)]
		for _, id := range ids {
			if d := Disable(m.load(), Query{ID: id, Effect: policy.Deny}, m.writer); !d.OK || !d.Changed {
				t.Fatalf("seed %d: disable %s: %+v in\n%s", seed, id, d.Error, original)
			}
		}
		rng.Shuffle(len(ids), func(i, j int) { ids[i], ids[j] = ids[j], ids[i] })
		for _, id := range ids {
			if e := Enable(m.load(), Query{ID: id}, m.writer); !e.OK || !e.Changed {
				t.Fatalf("seed %d: enable %s: %+v in\n%s", seed, id, e.Error, original)
			}
		}
		after := m.load()
		if text := after.Layers[0].Doc.File.Text; text != original || len(after.Sidecar.Records) > 0 {
			t.Errorf("seed %d, %q:\n%q became\n%q", seed, ids, original, text)
		}
	}
}
