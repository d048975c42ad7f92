package main

import (
	"fmt"
	"strings"
	"testing"

	"ocvet/internal/hosttest"
)

func TestDiffSaysWhenItStopsLookingUpWhatOpens(t *testing.T) {
	t.Parallel()
	var agents []string
	for i := range 50 {
		agents = append(agents, fmt.Sprintf(`"a%d": {}`, i))
	}
	config := func(allows int) string {
		rules := []string{`{"action": "skill", "resource": "*", "effect": "deny"}`}
		for i := range allows {
			rules = append(rules, fmt.Sprintf(`{"action": "skill", "resource": "s%d", "effect": "allow"}`, i))
		}
		return fmt.Sprintf(`{"agents": {%s}, "permissions": [%s]}`, strings.Join(agents, ","), strings.Join(rules, ","))
	}
	m := (&hosttest.Case{Files: map[string]string{
		"project/old/opencode.json":  config(0),
		"project/few/opencode.json":  config(2),
		"project/many/opencode.json": config(45),
	}}).LayOut(t)
	for folder, stops := range map[string]bool{"few": false, "many": true} {
		for _, format := range []string{"text", "json"} {
			r := execute(t, m, "ocvet", "diff", "old", folder, "--format", format)
			if r.exit != 1 || strings.Contains(r.out, "not looked up") != stops {
				t.Errorf("%s as %s: exit %d, want 1; should it say that it stopped? %t\n%s", folder, format, r.exit, stops, r.err)
			}
		}
	}
}
