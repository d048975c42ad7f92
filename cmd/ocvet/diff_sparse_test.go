package main

import (
	"strings"
	"testing"

	"ocvet/internal/hosttest"
)

func TestCodeThatASparseCheckoutLacksIsUndecided(t *testing.T) {
	t.Parallel()
	const global = "project/.config/opencode/"
	files := map[string]string{
		global + "opencode.json":     `{"permission": {"edit": "ask"}}`,
		global + "plugins/p.js":      "export default {}\n",
		global + "commands/c.md":     "Run !`date`\n",
		global + "skills/s/SKILL.md": "---\nname: s\ndescription: Runs.\n---\nRun it.\n",
		global + "skills/s/run.sh":   "#!/bin/sh\n",
		"project/nvim/init.lua":      "",
	}
	m := (&hosttest.Case{Files: files, Git: []string{"project"}}).LayOut(t)
	commitAll(t, m)
	m.Write(t, global+"plugins/p.js", "export default { id: 'p' }\n")
	commitAll(t, m)
	git(t, m, "sparse-checkout", "set", "nvim")
	if r := execute(t, m, "ocvet", "diff"); r.exit != 0 {
		t.Errorf("git shows that nothing has changed, but: exit %d\n%s%s", r.exit, r.out, r.err)
	}
	r := execute(t, m, "ocvet", "diff", "HEAD~1")
	claimsChange := strings.Contains(r.out, "widened") || strings.Contains(r.out, "narrowed")
	if r.exit != 1 || claimsChange || !strings.Contains(r.out, `undecided: plugin "p" may have changed`) {
		t.Errorf("exit %d\n%s%s", r.exit, r.out, r.err)
	}
}
