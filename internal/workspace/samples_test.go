package workspace

import (
	"strings"
	"testing"
)

func TestWhichSetupsAreSamples(t *testing.T) {
	for files, want := range map[string]string{
		".opencode/agents/a.md examples/a/opencode.json":                             "examples",
		".opencode/agents/a.md pkg/Starter-Template/opencode.json":                   "pkg/Starter-Template",
		".opencode/agents/a.md backup-2026-01/.config/opencode/tui.json":             "backup-2026-01",
		".opencode/agents/a.md docs/pasted/opencode.json":                            "docs",
		".opencode/agents/a.md docs/opencode.json":                                   "",
		".opencode/agents/a.md template-engine/opencode.json":                        "",
		"examples/a/opencode.json templates/b/opencode.json":                         "",
		"examples/a/opencode.json src/__fixtures__/opencode.jsonc":                   "src/__fixtures__",
		".opencode/agents/a.md tests/legacy/opencode.json":                           "tests",
		"tests/e2e/opencode.json":                                                    "",
		".opencode/agents/a.md services/backup/opencode.json services/backup/go.mod": "",
		".opencode/skills/a/SKILL.md opencode.json template/opencode.json":           "",
	} {
		tree := open(t, layOut(t, withFiles(map[string]string{}, strings.Fields(files)...)))
		got := ""
		for _, path := range discover(t, tree).Paths {
			got += path.Sample
		}
		if got != want {
			t.Errorf("%s: the samples are in %q, want %q", files, got, want)
		}
	}
}
