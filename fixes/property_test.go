package fixes

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ocvet/internal/finding"
	"ocvet/internal/hosttest"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/scramble"
	"ocvet/internal/source"
	"ocvet/registry"
)

var (
	patterns = []string{"*", "git *", "git push *", "git", "pdf", "docs", "PDF", "gone", "p*", "{env:WORD} *", "*.env", "*.{a,b}", "**/a", "secrets", "git:*"}
	probes   = []string{"", "git", "git x", "git push", "git push x", "pdf", "docs", "px", "rm x", "x", ".env", ".env.example", "x.a", "a", "x/a", "secrets", "git:x", "x.{a,b}"}
	actions  = []string{"shell", "skill", "skill", "read", "edit", "*", "bash"}
)

// randomTree returns a machine whose config has duplicates, dead rules, and owned
// ones with and without their marker, in a random layout.
func randomTree(t *testing.T, rng *rand.Rand, generation *opencode.Generation) hosttest.Machine {
	pick := func(options ...string) string { return options[rng.IntN(len(options))] }
	rules := func(n int) string {
		var items []string
		for range rng.IntN(n) {
			item := fmt.Sprintf(`{"action": %q, "resource": %q, "effect": %q}`, pick(actions...), pick(patterns...), pick("allow", "ask", "deny", "deny", "deny", "Deny"))
			if generation == opencode.V1 {
				item = fmt.Sprintf(`%q: {%q: "deny", %q: %q}`, pick(actions...), pick(patterns...), pick(patterns...), pick("allow", "ask", "deny"))
			}
			if items = append(items, item); rng.IntN(4) == 0 {
				items = append(items, pick(items...))
			}
		}
		if generation == opencode.V1 {
			return `"permission": {` + strings.Join(items, ", ") + "}"
		}
		return `"permissions": [` + strings.Join(items, ", ") + "]"
	}
	holder := map[*opencode.Generation]string{opencode.V1: "agent", opencode.V2: "agents"}[generation]
	text := scramble.JSON(rng, fmt.Sprintf(`{"username": "{env:WORD}", %s, %q: {"own": {%s}}, "share": "disabled"}`, rules(10), holder, rules(4)))
	if rng.IntN(2) == 0 {
		text = regexp.MustCompile(`"pdf", "effect": "deny"\}`).ReplaceAllString(text, "$0 /* "+registry.Marker+" */")
	}
	return (&hosttest.Case{Env: map[string]string{"WORD": "rm"}, Files: map[string]string{
		configName: text,
		".config/opencode/" + registry.SidecarName: `{"rules": [{"id": "docs", "file": "opencode.jsonc"}, {"id": "gone", "file": "opencode.jsonc"}]}`,
		".config/opencode/skills/pdf/SKILL.md":     "---\nname: pdf\ndescription: d\n---\n",
		".config/opencode/skills/docs/SKILL.md":    "---\nname: docs\ndescription: d\n---\n",
		"project/opencode.json":                    "{" + rules(3) + "}",
	}}).LayOut(t)
}

// compareDecisions calls a function for each probe whose effect differs.
func compareDecisions(t *testing.T, before, after *opencode.Setup, differs func(request policy.Request, was, now policy.Effect)) {
	if !slices.Equal(before.AgentIDs(), after.AgentIDs()) {
		t.Fatalf("the agents were %q and are %q", before.AgentIDs(), after.AgentIDs())
	}
	for i, agent := range after.Agents {
		for _, action := range after.Generation.Actions[:min(12, len(after.Generation.Actions))] {
			for _, resource := range probes {
				request := policy.Request{Action: action, Resource: resource}
				if was, now := before.Agents[i].Access.Decide(request).Effect, agent.Access.Decide(request).Effect; was != now {
					differs(request, was, now)
				}
			}
		}
	}
}

func eachTree(t *testing.T, unsafe bool, check func(t *testing.T, before *opencode.Setup, repair Repair)) {
	fixed, trees := 0, 300
	if testing.Short() {
		trees = 30
	}
	for seed := range trees {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			generation := []*opencode.Generation{opencode.V2, opencode.V2, opencode.V1}[seed%3]
			before := load(t, randomTree(t, rand.New(rand.NewPCG(uint64(seed), 1)), generation), generation)
			repair := Start(before).Repair(analyse, unsafe)
			fixed += len(repair.Fixed)
			check(t, before, repair)
			for _, change := range repair.Changes {
				for _, comment := range source.ParseJSONC(change.Old, source.Substitutions{}).Comments {
					if !strings.Contains(change.New, comment.Source()) && !strings.Contains(comment.Source(), registry.Marker) {
						t.Errorf("the comment %q is lost", comment.Source())
					}
				}
			}
			if again := Start(repair.Setups...).Repair(analyse, unsafe); len(again.Fixed) > 0 {
				t.Errorf("a second run fixes %s", again.Fixed[0].Message)
			}
			if t.Failed() {
				t.Logf("before:\n%s\nafter:\n%s", before.Layers[0].Doc.File.Text, repair.Setups[0].Layers[0].Doc.File.Text)
			}
		})
	}
	if fixed < trees {
		t.Errorf("only %d fixes were made, too few to show anything", fixed)
	}
}

func TestSafeFixes(t *testing.T) {
	eachTree(t, false, func(t *testing.T, before *opencode.Setup, repair Repair) {
		compareDecisions(t, before, repair.Setups[0], func(request policy.Request, was, now policy.Effect) {
			t.Errorf("%s went from %s to %s", request, was, now)
		})
		old, changed := before.Layers[0].Doc, repair.Setups[0].Layers[0].Doc
		// All that a safe fix may add is a marker, and line breaks around a comment that it keeps.
		squeeze := strings.NewReplacer(" ", "", "\t", "", "\r", "", "\n", "", "/* "+registry.Marker+" */", "", "// "+registry.Marker, "").Replace
		if !isSubsequence(squeeze(changed.File.Text), squeeze(old.File.Text)) {
			t.Error("it added text")
		}
		head, tail := old.File.Text[:old.Root.Get("username").End], old.File.Text[old.Root.Get("share").Head().Start:]
		if !strings.HasPrefix(changed.File.Text, head) || !strings.HasSuffix(changed.File.Text, tail) {
			t.Error("it touched bytes outside the rules")
		}
		for _, r := range repair.Setups[0].Layers[0].Rules {
			if !strings.Contains(old.File.Text, r.At().Source()) {
				t.Errorf("it touched the bytes of %s", r)
			}
		}
	})
}

func isSubsequence(part, whole string) bool {
	for i := range len(part) {
		_, rest, found := strings.Cut(whole, part[i:i+1])
		if whole = rest; !found {
			return false
		}
	}
	return true
}

func TestUnsafeFixesNeverWiden(t *testing.T) {
	eachTree(t, true, func(t *testing.T, before *opencode.Setup, repair Repair) {
		compareDecisions(t, before, repair.Setups[0], func(request policy.Request, was, now policy.Effect) {
			if now.Weaker(was) && !slices.ContainsFunc(repair.Fixed, func(f *finding.Finding) bool { return f.Fix.Rule != nil && f.Fix.Rule.Contains(request) }) {
				t.Errorf("%s went from %s to %s", request, was, now)
			}
		})
	})
}
