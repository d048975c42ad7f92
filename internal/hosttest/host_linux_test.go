package hosttest

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"testing"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

var (
	treeCount = flag.Int("trees", 150, "how many random trees to try")
	firstSeed = flag.Int("seed", 1, "the seed of the first tree")
	caseFiles = flag.String("record", "", "instead, record the host's answer in the case files that match this pattern")
)

func TestRealHost(t *testing.T) {
	withHost(t, func(h realHost) {
		if *caseFiles != "" {
			Each(t, *caseFiles, h.record)
			return
		}
		t.Run("disable and enable", h.testToggle)
		eachSeed(t, *treeCount, h.testRandomTree)
	})
}

// eachSeed runs a test for so many seeds from -seed on, side by side.
func eachSeed(t *testing.T, count int, test func(t *testing.T, seed int)) {
	for seed := *firstSeed; seed < *firstSeed+count; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			test(t, seed)
		})
	}
}

func (h realHost) testRandomTree(t *testing.T, seed int) {
	c := randomCase(h.Name, seed)
	c.Says = h.ask(t, c, c.LayOut(t))
	t.Cleanup(func() {
		if t.Failed() {
			save(t, fmt.Sprintf("../../testdata/cases/%s/random-%d.json", c.Host, seed), c)
		}
	})
	// V1 writes to the tree that it loads, so the model gets its own.
	compare(t, c, c.LayOut(t))
}

// record stores what the host says in a case's file.
func (h realHost) record(t *testing.T, path string, c *Case) {
	const longestResult = 160
	c.Says = h.ask(t, c, c.LayOut(t))
	if len(c.Plays) > 0 {
		s := h.stage(t, c.LayOut(t))
		for _, play := range c.Plays {
			played := s.play(play)
			played.Result = played.Result[:min(len(played.Result), longestResult)]
			c.Says.Plays = append(c.Says.Plays, played)
		}
	}
	save(t, path, c)
}

func save(t *testing.T, path string, c *Case) {
	t.Helper()
	file, err := os.Create(path)
	Must(t, err)
	encoder := json.NewEncoder(file)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	Must(t, encoder.Encode(c))
	Must(t, file.Close())
	t.Log("recorded", path)
}

// testToggle checks that the real OpenCode denies a skill after disable, which
// hides it from the model, and allows it after enable.
func (h realHost) testToggle(t *testing.T) {
	const config = "{\n  // mine\n  \"$schema\": \"https://opencode.ai/config.json\"\n}\n"
	c := &Case{Host: h.Name, Git: []string{"project"}, Files: map[string]string{
		".config/opencode/opencode.jsonc":      config,
		".config/opencode/skills/pdf/SKILL.md": "---\nname: pdf\ndescription: Reads PDFs.\n---\n",
	}}
	m := c.LayOut(t)
	steps := []struct {
		command string
		want    policy.Effect
	}{{command: "disable", want: policy.Deny}, {command: "enable", want: policy.Allow}}
	for _, step := range steps {
		runOcvet(t, m, h, step.command, "pdf")
		s := h.stage(t, m)
		if got := s.effect("build", h.call(opencode.SkillAction, "pdf")); got != step.want {
			t.Errorf("after %s the host says %s", step.command, got)
		}
		s.stop()
	}
}
