package main

import (
	"fmt"
	"strings"
	"testing"

	"ocvet/internal/access"
	"ocvet/internal/hosttest"
)

func TestDiffSaysWhatEachOfManyRulesOpens(t *testing.T) {
	t.Parallel()
	var agents []string
	for i := range 50 {
		agents = append(agents, fmt.Sprintf(`"a%d": {}`, i))
	}
	config := func(allows int) string {
		rules := []string{`{"action": "edit", "resource": "*", "effect": "deny"}`}
		for i := range allows {
			rules = append(rules, fmt.Sprintf(`{"action": "edit", "resource": "dir%d/*", "effect": "allow"}`, i))
		}
		return fmt.Sprintf(`{"agents": {%s}, "permissions": [%s]}`, strings.Join(agents, ","), strings.Join(rules, ","))
	}
	m := (&hosttest.Case{Files: map[string]string{
		"project/old/opencode.json":  config(0),
		"project/many/opencode.json": config(45),
	}}).LayOut(t)
	d := ask[access.Diff](t, m, "diff", "old", "many")
	if len(d.Changes) < 50*45 {
		t.Fatalf("only %d changes", len(d.Changes))
	}
	for _, change := range d.Changes {
		if !change.Internal && !strings.Contains(strings.Join(change.Opens, ""), "can write files") {
			t.Fatalf("%s of %s opens %q", change.Resource, change.Agent, change.Opens)
		}
	}
}
