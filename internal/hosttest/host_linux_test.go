package hosttest

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

var (
	hostName    = flag.String("host", "", "compare with the real OpenCode: v1 or v2")
	hostVersion = flag.String("version", "", "the release to install (default: the one that the model follows)")
	treeCount   = flag.Int("trees", 150, "how many random trees to try")
	firstSeed   = flag.Int("seed", 1, "the seed of the first tree")
	caseFiles   = flag.String("record", "", "instead, record the host's answer in the case files that match this pattern")
)

const ocvetVariable = "OCVET_BINARY"

func TestRealHost(t *testing.T) {
	generation := opencode.Named(*hostName)
	if generation == nil {
		t.Skip("needs npm; run with -host v1 or -host v2")
	}
	*hostVersion = cmp.Or(*hostVersion, generation.Version)
	binary := os.Getenv(isolatedVariable)
	if binary == "" {
		ocvet := filepath.Join(t.TempDir(), "ocvet")
		Must(t, exec.Command("go", "build", "-o", ocvet, "ocvet/cmd/ocvet").Run())
		runIsolated(t, isolatedVariable+"="+install(t, *hostName, *hostVersion), ocvetVariable+"="+ocvet)
		return
	}
	raiseLoopback(t)
	if *caseFiles != "" {
		Each(t, *caseFiles, func(t *testing.T, path string, c *Case) {
			c.Says = ask(t, binary, c, c.LayOut(t))
			save(t, path, c)
		})
		return
	}
	t.Run("disable and enable", func(t *testing.T) { testToggle(t, binary) })
	for seed := *firstSeed; seed < *firstSeed+*treeCount; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			c := randomCase(*hostName, seed)
			c.Says = ask(t, binary, c, c.LayOut(t))
			t.Cleanup(func() {
				if t.Failed() {
					save(t, fmt.Sprintf("../../testdata/cases/%s/random-%d.json", c.Host, seed), c)
				}
			})
			// V1 writes to the tree that it loads, so the model gets its own.
			compare(t, c, c.LayOut(t))
		})
	}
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
func testToggle(t *testing.T, binary string) {
	c := &Case{Host: *hostName, Git: []string{"project"}, Probes: [][3]string{{"build", "skill", "pdf"}}, Files: map[string]string{
		".config/opencode/opencode.jsonc":      "{\n  // mine\n  \"$schema\": \"https://opencode.ai/config.json\"\n}\n",
		".config/opencode/skills/pdf/SKILL.md": "---\nname: pdf\ndescription: Reads PDFs.\n---\n",
	}}
	m := c.LayOut(t)
	for _, step := range [][2]string{{"disable", "deny"}, {"enable", "allow"}} {
		command := exec.Command(os.Getenv(ocvetVariable), step[0], "pdf", "--host", c.Host)
		command.Dir, command.Env = m.Cwd, m.Environ()
		Must(t, command.Run())
		answer := ask(t, binary, c, m)
		got := ""
		for _, rule := range answer.Agents["build"] {
			if policy.NewScope(rule[0], rule[1]).Contains(opencode.SkillRequest("pdf")) {
				got = rule[2]
			}
		}
		if _, loaded := answer.Skills["pdf"]; !loaded || got != step[1] || c.Host == "v2" && answer.Decisions[0] != step[1] {
			t.Errorf("after %s the host says %+v", step[0], answer)
		}
	}
}
