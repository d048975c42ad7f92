package workspace

import (
	"strings"
	"testing"
)

func TestWhichSetupsAreSamples(t *testing.T) {
	for files, want := range map[string]string{
		"opencode.json examples/a/opencode.json":                   "examples",
		"opencode.json pkg/Starter-Template/opencode.json":         "pkg/Starter-Template",
		"opencode.json backup-2026-01/.config/opencode/tui.json":   "backup-2026-01",
		"opencode.json docs/pasted/opencode.json":                  "docs",
		"opencode.json docs/opencode.json":                         "",
		"opencode.json template-engine/opencode.json":              "",
		"examples/a/opencode.json templates/b/opencode.json":       "",
		"examples/a/opencode.json src/__fixtures__/opencode.jsonc": "src/__fixtures__",
		"tests/legacy/.opencode/opencode.json":                     "tests",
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
