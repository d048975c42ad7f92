package main

import (
	"strings"
	"testing"

	"ocvet/internal/hosttest"
)

func TestDocumentedConfigPassesTheStarterPolicy(t *testing.T) {
	_, block, _ := strings.Cut(readFile(t, "../../docs/policy.md"), "This config passes it")
	m := (&hosttest.Case{Cwd: ".", Files: map[string]string{
		"policy.jsonc": readFile(t, "../../examples/policy.jsonc"), "opencode.jsonc": strings.TrimPrefix(strings.Split(block, "```")[1], "jsonc"),
	}}).LayOut(t)
	if r := execute(t, m, "ocvet", "--policy", "policy.jsonc"); r.exit != 0 {
		t.Errorf("%+v", r)
	}
}
