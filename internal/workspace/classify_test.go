package workspace

import (
	"strings"
	"testing"
)

func TestWhichFoldersAreSetups(t *testing.T) {
	for files, want := range map[string]string{
		"opencode.json agents/a.md":                     "global .",
		"opencode.json agents/a.md .opencode/AGENTS.md": "global .",
		"opencode.json agents/a.md go.mod":              "project .",
		"app/.opencode/plugins/a.js":                    "project app",
		".opencode/package.json .opencode/plans/a.md":   "",
		".config/opencode/tui.json":                     "global .config/opencode",
		"editors/opencode/plugins/a.js":                 "",
		"src/theme/opencode.json":                       "",
		"OpenCode.json":                                 "project .",
		"src/opencode/agents/a.yml":                     "",
		"opencode.yaml":                                 "project .",
		".github/workflows/opencode.yml":                "",
		".config/kitty/opencode.json":                   "",
	} {
		tree := open(t, layOut(t, withFiles(map[string]string{}, strings.Fields(files)...)))
		var got []string
		for _, path := range discover(t, tree).Paths {
			got = append(got, string(path.Role)+" "+tree.FromHere(path.Dir))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s: the setups are %q, want %q", files, got, want)
		}
	}
}

func TestAFileAmongDataIsAConfigOnlyIfItLooksLikeOne(t *testing.T) {
	for text, want := range map[string]int{`{ "version": "1.0" }`: 0, `{ "permission": { "edit": "deny" } }`: 1} {
		files := map[string]string{"bucket/opencode.json": text}
		tree := open(t, layOut(t, withFiles(files, "bucket/a.json", "bucket/b.json", "bucket/c.json")))
		if got := len(discover(t, tree).Paths); got != want {
			t.Errorf("%s makes %d setups, want %d", text, got, want)
		}
	}
}
