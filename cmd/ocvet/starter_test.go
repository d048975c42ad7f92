package main

import (
	"strings"
	"testing"

	"ocvet/internal/hosttest"
)

func TestDocumentedConfigPassesTheStarterPolicy(t *testing.T) {
	_, rest, _ := strings.Cut(readFile(t, "../../docs/policy.md"), "This config passes it")
	config := strings.TrimPrefix(strings.Split(rest, "```")[1], "jsonc")
	c := hosttest.Case{Cwd: ".", Files: map[string]string{
		"policy.jsonc":   readFile(t, "../../examples/policy.jsonc"),
		"opencode.jsonc": config,
	}}
	if r := execute(t, c.LayOut(t), "ocvet", "--policy", "policy.jsonc"); r.exit != 0 {
		t.Errorf("%+v", r)
	}
}
